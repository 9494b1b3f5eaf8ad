//! Sorted sets that are read a page at a time.
//!
//! Every member has the score 0. A page is then a range by text, which begins exactly after the
//! last one, and whose cost does not grow with the set.

use crate::{Redis, StoreError};

#[derive(Clone, Copy)]
pub enum Order {
    Rising,
    Falling,
}

impl Redis {
    pub async fn page(
        &self,
        key: &str,
        order: Order,
        after: Option<&[u8]>,
        most: usize,
    ) -> Result<Vec<Vec<u8>>, StoreError> {
        let (verb, first, last) = match order {
            Order::Rising => ("ZRANGEBYLEX", "-", "+"),
            Order::Falling => ("ZREVRANGEBYLEX", "+", "-"),
        };
        let from = after.map_or(first.into(), |member| [b"(", member].concat());
        self.query(redis::cmd(verb).arg(key).arg(from).arg(last).arg("LIMIT").arg(0).arg(most))
            .await
    }
}
