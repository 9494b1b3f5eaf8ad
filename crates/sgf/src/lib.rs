//! Go records in the Smart Game Format.
