
BxJŽX