#pragma once

extern "C" {
struct sample_file;
struct sample_port;
struct sample_node { int size; };
inline sample_file* sample_file_open() { static int file; return (sample_file*)&file; }
inline int sample_file_close(sample_file*) { static int busy = 2; return --busy; }
inline void sample_file_delete_line(sample_file*) {}
inline int sample_file_should_close(sample_file*) { return 0; }
inline int sample_file_bytes_free(sample_file*) { return 0; }
struct sample_door;
inline sample_door* sample_front_door() { static int door; return (sample_door*)&door; }
inline void sample_door_open(sample_door*) {}
inline void sample_door_close(sample_door*) {}
struct sample_text { int size; };
inline sample_text* sample_scratch_text() { static sample_text text{1}; return &text; }
inline void sample_text_init(sample_text* text) { text->size = 1; }
inline void sample_text_free(sample_text* text) { text->size = 0; }
inline sample_port* sample_port_open(sample_file*) { return nullptr; }
struct sample_ctx;
inline sample_ctx* sample_context_create() { static int context; return (sample_ctx*)&context; }
inline int sample_context_destroy(sample_ctx*) { return 0; }
inline sample_port* sample_port_new() { static int port; return (sample_port*)&port; }
inline void sample_port_close(sample_port*) {}
inline void SAMPLE_freePort(sample_port*) {}
inline sample_node* sample_node_load() { static sample_node node{1}; return &node; }
inline void sample_node_Delete(sample_node* node) { node->size = 0; }
}
