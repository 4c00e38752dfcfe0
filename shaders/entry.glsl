// The entry of a matrix for a squared distance. FORM is a backend.Form.

uniform float gain; // d² to the entry, or to minus its exponent

float entry(float squared) {
    float x = squared * gain;
#if FORM == 0
    return x;
#elif FORM == 1
    return exp(-x);
#else
    // Near zero, exp(-x) - 1 would cancel: sum its series instead.
    float series = 1.0 - x / 5.0 * (1.0 - x / 6.0 * (1.0 - x / 7.0 * (1.0 - x / 8.0)));
    series = -x * (1.0 - x / 2.0 * (1.0 - x / 3.0 * (1.0 - x / 4.0 * series)));
    return x < 0.5 ? series : exp(-x) - 1.0;
#endif
}
