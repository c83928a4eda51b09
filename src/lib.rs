//! Moriarty: an engine for Morris and Morra-board.
