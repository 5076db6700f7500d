// Built twice with -O: with Python proxy classes, and with -builtin, the quickest mode. SWIG has no conversion for std::function.
%module(directors="1", threads="1") with_swig
%{
#include "subject.hpp"
%}

%include <exception.i>
%include <std_string.i>
%include <std_vector.i>
%template() std::vector<double>;

%nothreadallow;
%threadallow subject::out_of_line;
%feature("director") subject::Shape;
%feature("kwargs") subject::scale;
%ignore subject::apply;
%exception subject::refuse {
    try {
        $action
    } catch (const std::exception& error) {
        SWIG_exception(SWIG_RuntimeError, error.what());
    }
}

%include "subject.hpp"
