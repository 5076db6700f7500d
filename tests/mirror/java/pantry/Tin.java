package org.example.pantry;

import org.bytedeco.javacpp.*;
import org.bytedeco.javacpp.annotation.*;

@Namespace("pantry") @NoOffset @Properties(inherit = org.example.pantry.presets.pantry.class)
public class Tin extends Jar {
    public Tin(Pointer p) { super(p); }

    public enum Metal {
        Steel(0), None(1);

        public final int value;
        private Metal(int value) { this.value = value; }
        public Metal intern() { return this; }
    }

    public static class Stamp extends Pointer {
        public Stamp(Pointer p) { super(p); }
        public native int year(); public native Stamp year(int setter);
    }

    public static class Inspector_int extends FunctionPointer {
        public Inspector_int(Pointer p) { super(p); }
        protected Inspector_int() { allocate(); }
        private native void allocate();
        public native int call(int grams);
    }

    public Tin(double litres) { super((Pointer)null); allocate(litres); }
    private native void allocate(double litres);
    /** Unlike <pre>public void seal()</pre> it leaves a mark. */
    public native @ByVal Stamp stamp(Metal metal);
    public native void inspect(Inspector_int inspector);

    @MemberGetter public static native int MOST();
    public static final int MOST = MOST();
}
