"""Runs javadoc on Java in JavaCPP's manner, with the least of JavaCPP that it needs to compile."""

import subprocess

_ANNOTATIONS = {
    **dict.fromkeys("ByVal Const MemberGetter NoOffset SharedPtr StdString StdVector".split(), ""),
    **dict.fromkeys(("ByRef", "NoException"), "boolean value() default false;"),
    **dict.fromkeys(("Cast", "Name"), "String[] value();"),
    "Namespace": "String value();",
    "Platform": "String[] include();",
    "Properties": 'Class[] inherit() default {}; Platform[] value() default {}; String target() default "";'
    'String global() default "";',
}
_POINTER = """{
    protected interface Deallocator {}
    protected long address;
    public Pointer() {}
    public Pointer(Pointer p) {}
    public void close() {}
    public <P extends Pointer> P position(long position) { return null; }
    public <P extends Pointer> P getPointer(long i) { return null; }
    protected <P extends Pointer> P offsetAddress(long i) { return null; }
}"""
_STUBS = {
    "Pointer": f"class Pointer {_POINTER}",
    "Loader": "class Loader { public static void load() {} }",
    **{f"{kind}Pointer": f"class {kind}Pointer extends Pointer {{}}" for kind in ("Byte", "Int", "Long")},
    "FunctionPointer": "class FunctionPointer extends Pointer { protected FunctionPointer(Pointer... p) {} }",
    "tools/InfoMap": "class InfoMap {}",
    "tools/InfoMapper": "interface InfoMapper { void map(InfoMap infoMap); }",
    **{
        f"annotation/{name}": f"@java.lang.annotation.Documented @interface {name} {{ {body} }}"
        for name, body in _ANNOTATIONS.items()
    },
}


def run_javadoc(sources, scratch, *options, program="javadoc"):
    """The folder of pages for the sources under `sources`."""
    for name, text in _STUBS.items():
        path = scratch / "stubs" / "org/bytedeco/javacpp" / f"{name}.java"
        path.parent.mkdir(parents=True, exist_ok=True)
        package = ".".join(path.parent.relative_to(scratch / "stubs").parts)
        path.write_text(f"package {package}; public {text}", encoding="utf-8")
    command = [program, "-quiet", "-Xdoclint:none", "-d", scratch / "apidocs", "-sourcepath", scratch / "stubs"]
    done = subprocess.run([*command, *options, *sources.rglob("*.java")], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return scratch / "apidocs"
