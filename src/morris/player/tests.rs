//! How the searcher chooses: by search, by the book, by a tablebase, and at a lower skill level.
