//! Finds an application's own tables in a database that others may share.
//!
//! The register is a row of the first space's `names`, so a user who may not create tables needs no new one.

use queen_monitor_store::Result;
use queen_monitor_store::sql::Database;

use super::History;
use crate::format::Unreadable;
use crate::store::applications::{Change, FIRST, Register};
use crate::store::packed;

/// Its `name_key` and its `kind`, which no name has.
const ROW: i64 = -1;

impl History {
    /// For a reader, before anything else. It claims nothing.
    pub fn find_tables(&mut self) -> Result<()> {
        let space = self.own_space()?;
        enter(&mut self.database, &space)
    }

    /// For a writer. The first application to claim has the plain tables, with whatever they hold.
    pub(crate) fn claim_tables(&mut self) -> Result<()> {
        let Some(identity) = self.settings.identity.clone().filter(|_| !self.has_claimed) else { return Ok(()) };
        let add = |register: &Register| register.with(&identity, &register.space_of(&identity, None));
        let mut register = self.register()?;
        if add(&register).is_some() {
            register = self.change_register(add)?.0;
        }
        enter(&mut self.database, &register.space_of(&identity, None))?;
        self.has_claimed = true;
        Ok(())
    }

    /// Leaves it in the first space.
    pub fn register(&mut self) -> Result<Register> {
        self.has_claimed = false;
        enter(&mut self.database, FIRST)?;
        read(&mut self.database, "")
    }

    /// Says whether anything changed.
    pub fn change_space(&mut self, change: &Change) -> Result<bool> {
        let Some(identity) = self.settings.identity.clone() else { return Ok(false) };
        self.register()?;
        Ok(self.change_register(|register| register.after(change, &identity))?.1)
    }

    /// The statements that make the first space's tables. It does not connect.
    pub fn definition(&self) -> Result<Vec<String>> {
        self.definition_of(FIRST)
    }

    /// Those of this application's own, which are the same if it is the first. It makes no table.
    pub fn own_definition(&mut self) -> Result<Vec<String>> {
        let space = if self.database.has_tables()? { self.own_space()? } else { FIRST.to_owned() };
        self.definition_of(&space)
    }

    fn definition_of(&self, space: &str) -> Result<Vec<String>> {
        let mut unconnected = self.database.clone();
        enter(&mut unconnected, space).map(|()| unconnected.definition())
    }

    fn own_space(&mut self) -> Result<String> {
        let Some(identity) = self.settings.identity.clone() else { return Ok(FIRST.to_owned()) };
        Ok(self.register()?.space_of(&identity, None))
    }

    /// Gives the register as it then is, and whether it changed.
    fn change_register(&mut self, change: impl Fn(&Register) -> Option<Register>) -> Result<(Register, bool)> {
        let dialect = self.database.dialect();
        // A time that no pruning reaches.
        let row = vec![ROW.into(), i64::MAX.into(), ROW.into(), "".into(), "".into()];
        let ending = dialect.or_update("name_key", &[]);
        self.database.insert("@names (name_key, used_at, kind, part_1, part_2)", [row], &ending)?;
        Database::transaction(&mut self.database, |database| {
            let register = read(database, dialect.for_update())?;
            let Some(changed) = change(&register) else { return Ok((register, false)) };
            let value = queen_monitor_store::sql::Value::Bytes(packed::to_bytes(&changed));
            database.run("UPDATE @names SET part_1 = ? WHERE name_key = ?", &[value, ROW.into()])?;
            Ok((changed, true))
        })
    }
}

fn read(database: &mut Database, lock: &str) -> Result<Register> {
    let rows = database.run(&format!("SELECT part_1 FROM @names WHERE name_key = ? {lock}"), &[ROW.into()])?;
    match rows.first().map(|row| packed::from_bytes(row[0].bytes())) {
        Some(Ok(register)) => Ok(register),
        Some(Err(Unreadable::Newer(format))) => Err(packed::newer("The history's list of applications", format)),
        Some(Err(Unreadable::Damaged)) | None => Ok(Register::default()),
    }
}

fn enter(database: &mut Database, space: &str) -> Result<()> {
    database.use_tables_of(&if space == FIRST { String::new() } else { format!("{space}_") })
}
