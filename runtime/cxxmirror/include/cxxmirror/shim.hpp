// Everything that a generated shim needs. No Python header is included, so one binary serves every version.
//
// A thunk takes an array of slots, one per argument, and returns one scalar. A compound argument's slot holds the
// address of a record of further slots. A compound result is *boxed*: built from Python's own primitives.
// Each kind of type has one converter, with `load` for the way in and `box` for the way out.
#pragma once

#include "arrays.hpp"
#include "bulk.hpp"
#include "callbacks.hpp"
#include "changer.hpp"
#include "containers.hpp"
#include "core.hpp"
#include "cursors.hpp"
#include "dynamic_types.hpp"
#include "elements.hpp"
#include "reshaping.hpp"
#include "stored.hpp"
#include "in_place.hpp"
#include "values.hpp"
#include "witnesses.hpp"
#include "words.hpp"
