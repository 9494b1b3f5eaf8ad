//! The lists by which players are found: by name, by rating, and by when they were online.
//!
//! All are ranges of one index in each shard, so a page costs the same in a club of any size. A member is
//! a list's letter, a namespace, a sort key and the player's id. A player is in the empty namespace and,
//! for backends that are confined to a prefix, in that of their id.

use std::collections::BTreeSet;

use hoshi_proto::v1::Reason;
use hoshi_proto::{Refusal, former};
use hoshi_store::{Order, Place, StoreError, Transaction};

use super::{Players, Profile};
use crate::game::listing;
use crate::words::words;

const KEY: &str = "directory";
/// The words of a name at which a search can begin, and the characters from there that count.
const MOST_WORDS: usize = 6;
const TERM_LENGTH: usize = 48;
/// The most reads for one page. They are needed only to pass over members that are not for the caller.
const MOST_READS: usize = 20;

/// One of the lists.
#[derive(Clone, Copy)]
pub enum List<'a> {
    /// Those who match this query.
    Named(&'a str),
    Leaders,
    Online,
}

impl Players {
    /// Makes sure that the directory has a player as they now are. Nothing depends on that, so it does
    /// nothing where Redis is full, the profile is damaged or the player is leaving.
    pub async fn enrol(&self, player: &str) -> Result<(), Refusal> {
        lenient(self.update(player, |_, _| Ok(())).await)
    }

    /// The same for a player who is online now. It writes twice at most in the time for which that counts.
    pub async fn note_online(&self, player: &str) -> Result<(), Refusal> {
        let is_due = |it: &Profile| {
            !it.details.hide_online
                && it.now_ms - it.details.online_time_ms >= self.config.online_for.0 / 2
        };
        let note = async {
            let profile = self.profile(player).await?;
            // A client that is still open must not bring back a player who has left.
            if !is_due(&profile)
                || (!profile.is_known
                    && self.leavers.get(&self.leavers.hash(player)).await?.is_some())
            {
                return Ok(profile);
            }
            self.update(player, |profile, _| {
                if is_due(profile) {
                    profile.details.online_time_ms = profile.now_ms;
                }
                Ok(())
            })
            .await
        };
        lenient(note.await)
    }

    /// Whether a profile shows its player as online.
    pub fn is_online(&self, profile: &Profile) -> bool {
        profile.now_ms - profile.details.online_time_ms < self.config.online_for.0
    }

    /// A page of a list, of the players whose ids start with `prefix`, and the place of its last if more follow.
    pub async fn page(
        &self,
        list: List<'_>,
        prefix: &str,
        size: usize,
        after: Option<Place>,
    ) -> Result<(Vec<(String, Profile)>, Option<Place>), Refusal> {
        let (letter, query) = match list {
            List::Named(query) if term(&words(query)).is_empty() => return Ok(Default::default()),
            List::Named(query) => ('n', term(&words(query))),
            List::Leaders => ('l', String::new()),
            List::Online => ('o', String::new()),
        };
        let (start, wanted) =
            (format!("{letter}{}\0{query}", namespace(prefix)), format!("{letter}{query}"));
        let after = after.filter(|place| place.as_bytes().starts_with(start.as_bytes()));
        let mut after = after.unwrap_or(Place::from_bytes(start.clone().into()));
        let keys: Vec<_> =
            self.store.shards.all().map(|shard| self.store.key(shard, KEY)).collect();
        let oldest = entry_online(self.now_ms("") - self.config.online_for.0);
        let mut found = Vec::new();
        for _ in 0..MOST_READS {
            let places =
                self.store.redis.page(&keys, Order::Rising, Some(&after), size + 1).await?;
            let members = places.into_iter().map_while(|place| {
                let text = place.token();
                let [_, sort, id] = *text.split('\0').collect::<Vec<_>>() else { return None };
                let entry = format!("{letter}{sort}");
                (text.starts_with(&start) && (letter != 'o' || entry < oldest))
                    .then(|| (place, entry, id.to_owned()))
            });
            let members: Vec<_> = members.collect();
            let next = members.get(size).map(|(place, ..)| place.clone());
            let covered = members.into_iter().filter(|(.., id)| id.starts_with(prefix));
            let read = |(place, entry, id): (Place, String, String)| {
                let wanted = &wanted;
                async move {
                    Ok(self
                        .listed(&id, &entry, wanted)
                        .await?
                        .map(|profile| (place, (id, profile))))
                }
            };
            found.extend(listing::fetch(covered.collect(), read).await?);
            match next {
                Some(next) if found.len() <= size => after = next,
                _ => break,
            }
        }
        let last =
            found.get(size - 1).filter(|_| found.len() > size).map(|(place, _)| place.clone());
        Ok((found.into_iter().take(size).map(|(_, player)| player).collect(), last))
    }

    /// Takes a player who is leaving out of the directory.
    pub async fn unlist(&self, player: &str) -> Result<(), StoreError> {
        let (entries, mut transaction) = match self.profile(player).await {
            Err(StoreError::Damaged(_)) => (names(player, "").collect(), self.store.begin()),
            profile => (profile?.details.entries, self.store.begin()),
        };
        entries.iter().for_each(|entry| self.index(&mut transaction, player, entry, false));
        transaction.delete(&self.profile_key(player)).commit().await.map(drop)
    }

    /// Has a transaction bring the directory in line with a profile.
    pub(super) fn relist(
        &self,
        player: &str,
        profile: &mut Profile,
        transaction: &mut Transaction<'_>,
    ) {
        let new = self.entries(player, profile);
        let old = BTreeSet::from_iter(std::mem::take(&mut profile.details.entries));
        for entry in old.symmetric_difference(&new) {
            self.index(transaction, player, entry, new.contains(entry));
        }
        profile.details.entries = new.into_iter().collect();
    }

    /// A player's profile, if this is their first entry that starts with `wanted`. So they are listed once.
    async fn listed(
        &self,
        player: &str,
        entry: &str,
        wanted: &str,
    ) -> Result<Option<Profile>, Refusal> {
        let profile = self.profile(player).await?;
        let entries = self.entries(player, &profile);
        if !entries.contains(entry) {
            // Rest has made their rank provisional.
            self.enrol(player).await?;
        }
        Ok(entries
            .iter()
            .find(|it| it.starts_with(wanted))
            .is_some_and(|it| it == entry)
            .then_some(profile))
    }

    fn entries(&self, player: &str, profile: &Profile) -> BTreeSet<String> {
        let (details, hundredths) = (&profile.details, (profile.rating.0.rating * 100.0) as i64);
        let leader = (!profile.is_program && !self.is_provisional(profile))
            .then(|| format!("l{:07}", 9_999_999 - hundredths));
        let online = (details.online_time_ms > 0).then(|| entry_online(details.online_time_ms));
        names(player, &details.display_name).chain(leader).chain(online).collect()
    }

    fn index(&self, transaction: &mut Transaction<'_>, player: &str, entry: &str, listed: bool) {
        let (key, (letter, sort)) = (
            self.store.key(self.store.shards.of(player), KEY),
            entry.split_at_checked(1).unwrap_or_default(),
        );
        for namespace in BTreeSet::from(["", namespace(player)]) {
            transaction.index(
                &key,
                &Place::from_bytes(format!("{letter}{namespace}\0{sort}\0{player}").into()),
                listed,
            );
        }
    }
}

/// An id up to its first punctuation, such as `app:`, or nothing if it has none.
fn namespace(id: &str) -> &str {
    let first = id.split_inclusive(|it: char| !it.is_alphanumeric()).next();
    first.filter(|part| !part.ends_with(char::is_alphanumeric)).unwrap_or_default()
}

/// The entries by which a search finds a player.
fn names(player: &str, name: &str) -> impl Iterator<Item = String> {
    let name = words(name);
    let of_name = (0..name.len().min(MOST_WORDS)).map(move |first| term(&name[first..]));
    former::forms(player).map(|id| term(&words(id))).chain(of_name).map(|term| format!("n{term}"))
}

fn term(words: &[String]) -> String {
    words.concat().chars().take(TERM_LENGTH).collect()
}

fn entry_online(time_ms: i64) -> String {
    format!("o{:013}", 9_999_999_999_999 - time_ms)
}

fn lenient(updated: Result<Profile, Refusal>) -> Result<(), Refusal> {
    use Reason::{Contended, PlayerLeft, RecordDamaged, StoreFull};
    match updated {
        Ok(_) | Err(Refusal { reason: StoreFull | RecordDamaged | PlayerLeft | Contended, .. }) => {
            Ok(())
        }
        Err(refusal) => Err(refusal),
    }
}
