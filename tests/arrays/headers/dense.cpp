#include "dense.hpp"

void dense::Filter::update(const Ref<const VectorXd>& measured) { state = measured; }
void dense::Filter::read(Ref<VectorXd> into) { into.setZero(); }
void dense::Tap::attach(Ref<const VectorXd> signal) { first = signal.data(); }
