package org.example.pantry.presets;

import org.bytedeco.javacpp.annotation.*;
import org.bytedeco.javacpp.tools.*;

@Properties(value = @Platform(include = "pantry.hpp"), target = "org.example.pantry",
            global = "org.example.pantry.global.pantry")
public class pantry implements InfoMapper {
    public void map(InfoMap infoMap) {}
}
