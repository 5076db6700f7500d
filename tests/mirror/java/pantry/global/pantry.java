package org.example.pantry.global;

import org.bytedeco.javacpp.annotation.*;
import org.example.pantry.*;

public class pantry extends org.example.pantry.presets.pantry {
    public static final int PANTRY_SHELVES = 4;

    @Namespace("pantry") public enum Lid {
        Open(0), Shut(1);

        public final int value;
        private Lid(int value) { this.value = value; }
        public Lid intern() { return this; }
    }

    /** enum pantry::Season */
    public static final int
        SUMMER = 0,
        WINTER = 1;

    @Namespace("pantry") public static native int visits(); public static native void visits(int setter);
    @Namespace("pantry") @MemberGetter public static native double DAMP();
    public static final double DAMP = DAMP();
    @Namespace("pantry") public static native int weigh(@Const @ByRef Jar jar);
    @Namespace("pantry") public static native int weigh(int jars, int each);
    @Namespace("pantry") public static native @Name("tidy") void sweep();
    @Namespace("pantry") public static native @Cast("bool") @Name("operator ==") boolean equals(
        @Const @ByRef Jar a, @Const @ByRef Jar b);
}
