//! Probes through the public interface.
