package org.example.pantry;

import org.bytedeco.javacpp.*;
import org.bytedeco.javacpp.annotation.*;

import static org.example.pantry.global.pantry.*;

/** Holds one ingredient. Its public method empty() is gone.
 *  <pre>public void empty()</pre> */
@Namespace("pantry") @NoOffset @Properties(inherit = org.example.pantry.presets.pantry.class)
public class Jar extends Pointer {
    static { Loader.load(); }
    public Jar(Pointer p) { super(p); }
    public Jar(long size) { super((Pointer)null); allocateArray(size); }
    private native void allocateArray(long size);
    @Override public Jar position(long position) { return (Jar)super.position(position); }
    @Override public Jar getPointer(long i) { return new Jar((Pointer)this).offsetAddress(i); }

  public Jar() { super((Pointer)null); allocate(); }
  private native void allocate();
  public Jar(int grams, @Cast("bool") boolean full) { super((Pointer)null); allocate(grams, full); }
  @SharedPtr @Name("std::make_shared<pantry::Jar>") private native void allocate(int grams, @Cast("bool") boolean full);
  public Jar(@ByRef(true) Jar other) { super((Pointer)null); allocate(other); }
  @NoException(true) private native void allocate(@ByRef(true) Jar other);
  public native @ByRef @Name("operator =") Jar put(@Const @ByRef Jar other);

  /** A small jar to try. */
  public static native @ByVal Jar sample();
  public native @Cast("bool") @Name("operator bool") @NoException(true) boolean asBoolean();
  public native int pour(int amount, int spill/*=0*/);
  public native int pour(int amount);
  // public native void empty();
  public native void label(@StdString String text);
  public native void label(@StdString BytePointer text);
  public native @StdString BytePointer text();
  public native void shake(@Cast("size_t") long times);
  public native @Name("weight_in_ounces") double ounces();

  public native int grams(); public native Jar grams(int setter);
  public native int marks(int i); public native Jar marks(int i, int setter);
  public native Lid lid(); public native Jar lid(Lid setter);
}
