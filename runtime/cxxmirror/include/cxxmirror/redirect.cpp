// Puts the stand-ins of free_hooks.cpp into the relocated pointers of a shim, and of the libraries that it links.
// The interpreter, the allocator and the C and C++ runtimes are left as they are.
#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <cstring>
#include <vector>

namespace cxxmirror::watching {
namespace {

#if defined(__x86_64__)
constexpr unsigned kCall = R_X86_64_JUMP_SLOT, kAddress = R_X86_64_GLOB_DAT, kWord = R_X86_64_64;
#else
constexpr unsigned kCall = R_AARCH64_JUMP_SLOT, kAddress = R_AARCH64_GLOB_DAT, kWord = R_AARCH64_ABS64;
#endif

// Reading more of a library's variables than this would slow its import.
constexpr Slot kMostScanned = 1 << 20;

// A loaded ELF object.
struct Image {
    Slot base;
    const char* path;
    const Elf64_Phdr *first, *last;

    const Elf64_Phdr* segment(unsigned type) const {
        const Elf64_Phdr* at = first;
        while (at != last && at->p_type != type) ++at;
        return at == last ? nullptr : at;
    }
    const Elf64_Phdr* segment_at(Slot place) const {
        const Elf64_Phdr* at = first;
        while (at != last && (at->p_type != PT_LOAD || place - base - at->p_vaddr >= at->p_memsz)) ++at;
        return at == last ? nullptr : at;
    }
    template <class T> bool has(T place) const { return segment_at((Slot)place); }

    const Elf64_Dyn* dynamic() const {
        static const Elf64_Dyn nothing = {DT_NULL};
        return segment(PT_DYNAMIC) ? address<const Elf64_Dyn>(base + segment(PT_DYNAMIC)->p_vaddr) : &nothing;
    }
    Slot number(long tag) const {
        const Elf64_Dyn* at = dynamic();
        while (at->d_tag != DT_NULL && at->d_tag != tag) ++at;
        return at->d_tag == tag ? at->d_un.d_val : 0;
    }
    // Only some loaders add the base to these.
    template <class T> const T* table(long tag) const {
        const Slot place = number(tag);
        return address<const T>(!place || has(place) ? place : base + place);
    }

    bool is_called(const char* name) const {
        const char* file = std::strrchr(path, '/');
        if (!std::strcmp(path, name) || (file && !std::strcmp(file + 1, name))) return true;
        return number(DT_SONAME) && !std::strcmp(table<char>(DT_STRTAB) + number(DT_SONAME), name);
    }
};

bool manner_of(const char* name, Manner& manner) {
    if (!std::strncmp(name, "_ZdlPv", 6) || !std::strncmp(name, "_ZdaPv", 6)) {
        // Any other overload is a placement form, which frees nothing or is the library's own.
        const char* rest = name + 6 + (name[6] == 'm');
        if (!std::strncmp(rest, "St11align_val_t", 15)) rest += 15;
        manner = name[6] == 'm' ? kSized : kUnsized;
        return !*rest || !std::strcmp(rest, "RKSt9nothrow_t");
    }
    manner = name[0] == 'f' ? kUnsized : name[0] == 'r' && std::strlen(name) > 7 ? kResizesArray : kResizes;
    return !std::strcmp(name, "free") || !std::strcmp(name, "realloc") || !std::strcmp(name, "reallocarray");
}

class Redirection {
public:
    explicit Redirection(Slot shim) {
        dl_iterate_phdr(note_image, &images_);
        visit(*image_with(shim), true);
    }

    const char* failure = nullptr;

private:
    static int note_image(dl_phdr_info* info, std::size_t, void* images) {
        const Image image{info->dlpi_addr, info->dlpi_name, info->dlpi_phdr, info->dlpi_phdr + info->dlpi_phnum};
        static_cast<std::vector<Image>*>(images)->push_back(image);
        return 0;
    }

    template <class T> Image* image_with(T place) {
        for (Image& image : images_) {
            if (image.has(place)) return &image;
        }
        return nullptr;
    }

    bool is_runtime(const Image& image) const {
        return image.has(malloc_usable_size) || image.has(malloc) || image.has(getppid) || image.has(std::terminate) ||
               image.has(_Unwind_GetIP) || image.has(host.is_running) || image.base == getauxval(AT_BASE);
    }

    void visit(Image& found, bool is_shim) {
        const Image image = std::exchange(found, Image{found.base, nullptr, found.first, found.last});
        if (!is_shim && is_runtime(image)) return;
        redirect(image);
        for (const Elf64_Dyn* entry = image.dynamic(); entry->d_tag != DT_NULL; ++entry) {
            if (entry->d_tag != DT_NEEDED) continue;
            for (Image& other : images_) {
                if (other.path && other.is_called(image.table<char>(DT_STRTAB) + entry->d_un.d_val)) visit(other, false);
            }
        }
    }

    void redirect(const Image& image) {
        const auto* calls = image.table<Elf64_Rela>(DT_JMPREL);
        const auto* others = image.table<Elf64_Rela>(DT_RELA);
        symbols_ = image.table<Elf64_Sym>(DT_SYMTAB);
        names_ = image.table<char>(DT_STRTAB);
        bool takes_address = false;
        for (Slot i = 0, count = image.number(DT_PLTRELSZ) / sizeof *calls; i < count; ++i) redirect(image, calls[i]);
        for (Slot i = image.number(DT_RELACOUNT), count = image.number(DT_RELASZ) / sizeof *others; i < count; ++i) {
            takes_address |= redirect(image, others[i]);
        }
        if (takes_address) redirect_copies(image);
    }

    bool redirect(const Image& image, const Elf64_Rela& relocation) {
        const unsigned type = ELF64_R_TYPE(relocation.r_info);
        if ((type != kCall && type != kAddress && type != kWord) || relocation.r_addend) return false;
        const Elf64_Sym& symbol = symbols_[ELF64_R_SYM(relocation.r_info)];
        const char* name = names_ + symbol.st_name;
        Manner manner;
        if (symbol.st_shndx != SHN_UNDEF || !manner_of(name, manner)) return false;
        auto* place = address<Function>(image.base + relocation.r_offset);
        Function original = *place;
        if (!original || is_stand_in(original)) return false;
        // A call that is not bound yet leads to the loader, which would bind it and so undo this.
        if (type == kCall && image.has(original)) original = (Function)dlsym(RTLD_DEFAULT, name);
        // The library may have put something else in a variable of its own by now.
        if (type == kWord && original != (Function)dlsym(RTLD_DEFAULT, name)) return false;
        if (!original || (manner != kSized && !has_known_sizes(original))) {
            failure = "the allocator does not tell the sizes of its blocks";
        } else if (Function stand_in = stand_in_for(original, manner)) {
            write(image, place, stand_in);
        } else {
            failure = "the libraries use too many different allocators";
        }
        return true;
    }

    // Whether `malloc_usable_size` knows the blocks that this function frees. The C and C++ runtimes pass theirs on
    // to the process's allocator. An executable that is not position-independent stands in for what it refers to.
    bool has_known_sizes(Function function) {
        const Image *allocator = image_with(malloc_usable_size), *program = &images_[0];
        const auto is_allocator = [&](const Image* image) { return image == allocator || image == program; };
        if (!is_allocator(image_with(malloc))) return false;
        const Image* image = image_with(function);
        return is_allocator(image) || image == image_with(std::terminate) || image == image_with(getppid);
    }

    // A library may have copied a function's address into a table of its own as it was loaded.
    void redirect_copies(const Image& image) {
        const Elf64_Phdr* fixed = image.segment(PT_GNU_RELRO);
        for (const Elf64_Phdr* at = image.first; at != image.last; ++at) {
            if (at->p_type != PT_LOAD || !(at->p_flags & PF_W)) continue;
            const Slot end = at->p_vaddr + at->p_memsz, fixed_end = fixed ? fixed->p_vaddr + fixed->p_memsz : 0;
            const Slot start = ((fixed_end > at->p_vaddr ? fixed_end : at->p_vaddr) + 7) / 8 * 8;
            if (start < end && end - start <= kMostScanned) replace_originals(image.base + start, (end - start) / 8);
        }
    }

    // The gaps between variables are read too, which a sanitizer would report.
    __attribute__((no_sanitize("address"))) static void replace_originals(Slot start, Slot count) {
        for (Function *word = (Function*)start, *end = word + count; word != end; ++word) {
            if (!*word || Slot(word) - Slot(hooks) < sizeof hooks) continue;
            for (std::size_t i = 0; i < hook_count; ++i) {
                if (*word == hooks[i].original) *word = stand_in_at(i);
            }
        }
    }

    void write(const Image& image, Function* place, Function value) {
        const Slot page_size = getauxval(AT_PAGESZ), page = Slot(place) / page_size * page_size;
        const Elf64_Phdr* fixed = image.segment(PT_GNU_RELRO);
        // The loader protects only the whole pages at the end of that segment.
        const bool is_fixed = fixed && page + page_size > image.base + fixed->p_vaddr &&
                              page + page_size <= image.base + fixed->p_vaddr + fixed->p_memsz;
        if (!(image.segment_at(Slot(place))->p_flags & PF_W) ||
            (is_fixed && mprotect((void*)page, page_size, PROT_READ | PROT_WRITE))) {
            failure = "a library's relocations cannot be made writable";
            return;
        }
        __atomic_store_n(place, value, __ATOMIC_RELEASE);
        if (is_fixed) mprotect((void*)page, page_size, PROT_READ);
    }

    std::vector<Image> images_;  // one that has been visited has no path
    const Elf64_Sym* symbols_;  // of the image at hand
    const char* names_;
};

const char* cover(Slot address) {
    const char* setting = std::getenv("CXXMIRROR_WATCH_FREES");
    const char* failure = setting && !std::strcmp(setting, "0") ? "CXXMIRROR_WATCH_FREES is 0" : nullptr;
    try {
        if (!failure) failure = Redirection(address).failure;
    } catch (const std::bad_alloc&) {
        failure = "there was no memory to look at the libraries";
    }
    static bool has_failed;
    watcher.sees_frees = !(has_failed |= failure != nullptr);
    return failure;
}

}  // namespace
}  // namespace cxxmirror::watching
