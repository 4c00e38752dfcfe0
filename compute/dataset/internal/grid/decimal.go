package grid

import (
	"math"
	"math/bits"
)

// scanDecimal reads the number that starts s, as programs write them, with
// strconv's result. With strconv, reading a large table of numbers takes twice the time.
// The length is 0 if there is no
// number, or if it has over 19 digits or a power of ten outside [-27, 0].
func scanDecimal(s string, point byte) (v float64, length int) {
	start := 0
	if s != "" && s[0] == '-' {
		start = 1
	}
	mantissa, i := scanDigits(0, s, start)
	digits, exponent := i-start, 0
	if digits == 0 {
		return 0, 0
	}
	if i < len(s) && s[i] == point {
		first := i + 1
		if i = first; mantissa == 0 && digits == 1 {
			for i < len(s) && s[i] == '0' {
				i++
			}
			digits = first - i // Leading zeros do not count.
		}
		mantissa, i = scanDigits(mantissa, s, i)
		digits, exponent = digits+i-first, first-i
	}
	if i+2 < len(s) && s[i]|0x20 == 'e' && (s[i+1] == '-' || s[i+1] == '+') {
		power, end := scanDigits(0, s, i+2)
		if end == i+2 || end > i+5 {
			return 0, 0
		}
		if s[i+1] == '-' {
			power = -power
		}
		exponent, i = exponent+int(power), end
	}
	if digits > 19 || exponent > 0 || -exponent >= len(powersOfFive) {
		return 0, 0
	}
	if v = float64(mantissa); exponent != 0 && mantissa != 0 {
		v = divideByPowerOfTen(mantissa, -exponent)
	}
	return math.Float64frombits(math.Float64bits(v) | uint64(start)<<63), i
}

// scanDigits appends the digits from s[i] on to n, and returns where they end.
func scanDigits(n uint64, s string, i int) (uint64, int) {
	for ; i < len(s) && isDigit(s[i]); i++ {
		n = 10*n + uint64(s[i]-'0')
	}
	return n, i
}

// divideByPowerOfTen is n / 10^k, correctly rounded. The quotient by 5^k has at
// least 62 bits, and its last records any remainder, so converting it rounds only once.
func divideByPowerOfTen(n uint64, k int) float64 {
	d := powersOfFive[k]
	nShift, dShift := bits.LeadingZeros64(n), bits.LeadingZeros64(d)
	n, d = n<<nShift, d<<dShift
	quotient, remainder := bits.Div64(n>>2, n<<62, d)
	if remainder != 0 {
		quotient |= 1
	}
	const bias = 1023
	return float64(int64(quotient)) * math.Float64frombits(uint64(bias-62-nShift+dShift-k)<<52)
}

var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for k := 1; k < len(powers); k++ {
		powers[k] = 5 * powers[k-1]
	}
	return powers
}()
