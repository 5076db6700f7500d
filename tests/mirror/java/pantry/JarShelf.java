package org.example.pantry;

import org.bytedeco.javacpp.*;
import org.bytedeco.javacpp.annotation.*;

@Name("pantry::Shelf<pantry::Jar>") @NoOffset @Properties(inherit = org.example.pantry.presets.pantry.class)
public class JarShelf extends Pointer {
  public JarShelf() { super((Pointer)null); allocate(); }
  private native void allocate();
  public native @Cast("pantry::Shelf<pantry::Jar>::count_type") @NoException(true) long size();
  public native void add(@Const @ByRef Jar item);
  public native @Const @ByRef @Name("operator []") Jar get(@Cast("size_t") long i);
  public native Jar first();
  public native void set_gaps(@StdVector int ... gaps);
  public native @StdVector IntPointer gaps();
  public native @Cast("int64_t*") @ByRef LongPointer height();
}
