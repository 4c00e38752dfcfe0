// What a search knows of a row. Package gpu derives the bounds, in bounds.go.
struct Row {
    float offset; // its share of a pair's lower bound
    float slack;  // its share of the gap up to the upper bound
    float folded; // the length of its folded columns
    float limit;  // a pair with a higher lower bound is of no interest
    int count;    // candidates offered to its list
};

// A row of the other set that may be among the nearest.
struct Candidate {
    int row;
    float low, high;
};
