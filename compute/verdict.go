package compute

import "fmt"

const (
	// chanceOdds is how many times better than on shuffled columns the odds of keeping a neighbour must be.
	chanceOdds = 1.5
	// Alike is the Agreement from which two pictures count as the same.
	Alike = 0.8
	// faithful is the share of neighbours kept from which a picture is simply the data.
	faithful = 0.9
)

// BeatsChance says whether the picture keeps clearly more neighbours than it does for shuffled columns.
func (t Trust) BeatsChance() bool { return t.Kept*(1-t.Shuffled) > chanceOdds*t.Shuffled*(1-t.Kept) }

// IsStable says whether subsets of the rows give the same picture.
func (t Trust) IsStable() bool { return t.Stability >= Alike }

// IsSound says whether the picture can be believed. One that keeps nearly every
// neighbour need not beat chance, since data of few dimensions has none to lose.
func (t Trust) IsSound() bool { return t.IsStable() && (t.BeatsChance() || t.Kept >= faithful) }

// Verdict says in one sentence which of some pictures to use. best is its place
// among them, or -1 if none is sound.
func Verdict(titles []string, trusts []Trust) (best int, sentence string) {
	if best = mostKept(trusts, Trust.IsSound); best >= 0 {
		t := trusts[best]
		if !t.BeatsChance() {
			return best, fmt.Sprintf("The data is flat already: %s shows it as it is, keeping %.0f%% of each row's neighbours, but would do as well for shuffled columns.",
				titles[best], 100*t.Kept)
		}
		return best, fmt.Sprintf("Use %s: it keeps %.0f%% of each row's neighbours, against %.0f%% for shuffled columns, and subsets of the rows give the same picture.",
			titles[best], 100*t.Kept, 100*t.Shuffled)
	}
	if shaky := mostKept(trusts, Trust.BeatsChance); shaky >= 0 {
		return -1, fmt.Sprintf("No picture can be relied on: %s beats chance, but subsets of the rows give other pictures.", titles[shaky])
	}
	return -1, "No picture is better than chance: each keeps about as many neighbours when the columns are shuffled."
}

// mostKept returns the place of the admitted picture that keeps most neighbours, or -1.
func mostKept(trusts []Trust, admit func(Trust) bool) int {
	best := -1
	for i, t := range trusts {
		if admit(t) && (best < 0 || t.Kept > trusts[best].Kept) {
			best = i
		}
	}
	return best
}
