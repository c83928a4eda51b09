//! Every mate and every value is checked against a brute force that knows the history.
