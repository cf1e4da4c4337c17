//! When each kind of resource grants a request: SimPy's `_do_put` and `_do_get` methods.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use super::Object;
use super::driver::{Driver, pop};
use super::event::{Event, succeed};
use super::field::Field;
use super::names::names;

#[derive(Clone, Copy)]
pub enum Rule {
    Acquire,
    Release,
    Append,
    TakeOldest,
    Push,
    TakeSmallest,
    TakeMatch,
    Fill,
    Draw,
    /// Preempting, or a subclass's own method.
    Other,
}

impl Rule {
    /// The rule that does what a `_do_put` or `_do_get` function does.
    pub fn of(function: &Object<'_>) -> PyResult<Self> {
        let py = function.py();
        let name = names(py).rules.bind(py).call_method1("get", (function, ""))?;
        Ok(match name.extract()? {
            "Resource._do_put" => Self::Acquire,
            "Resource._do_get" => Self::Release,
            "Store._do_put" => Self::Append,
            "Store._do_get" => Self::TakeOldest,
            "PriorityStore._do_put" => Self::Push,
            "PriorityStore._do_get" => Self::TakeSmallest,
            "FilterStore._do_get" => Self::TakeMatch,
            "Container._do_put" => Self::Fill,
            "Container._do_get" => Self::Draw,
            _ => Self::Other,
        })
    }

    /// Whether the rule runs no filter and compares no items, so that nothing can look on.
    #[inline]
    pub fn calls_no_model_code(self) -> bool {
        !matches!(self, Self::Push | Self::TakeSmallest | Self::TakeMatch | Self::Other)
    }

    /// Grants a request if it can be granted, and returns whether to go on to the next one. Returns
    /// `None`, having changed nothing, if this is a case for the resource's own method.
    #[inline]
    pub fn apply(self, driver: &Driver, request: &Object<'_>) -> PyResult<Option<bool>> {
        let py = request.py();
        match self {
            Self::Acquire | Self::Release => with_list(driver, intern!(py, "users"), |users| {
                self.on_users(driver, users, request)
            }),
            Self::Append | Self::TakeOldest | Self::Push | Self::TakeSmallest | Self::TakeMatch => {
                with_list(driver, intern!(py, "items"), |items| {
                    self.on_items(driver, items, request)
                })
            }
            Self::Fill | Self::Draw => self.on_level(driver, request).map(Some),
            Self::Other => Ok(None),
        }
    }

    #[inline]
    fn on_users(
        self,
        driver: &Driver,
        users: &Bound<'_, PyList>,
        request: &Object<'_>,
    ) -> PyResult<bool> {
        let py = request.py();
        match self {
            Self::Release => {
                let user = Field::Request.get(request)?;
                let is_twin = user.is_instance_of::<Event>();
                for (index, other) in users.iter().enumerate() {
                    // A twin is equal only to itself, which spares most of the comparisons.
                    let twins = is_twin && other.is_instance_of::<Event>();
                    if other.is(&user) || !twins && other.eq(&user)? {
                        pop(users, index)?;
                        break;
                    }
                }
                succeed(request, None)?;
            }
            Self::Acquire if has_room(driver, users)? => {
                users.append(request)?;
                let now = driver.get(intern!(py, "_env"))?.getattr(intern!(py, "now"))?;
                Field::UsageSince.set(request, now)?;
                succeed(request, None)?;
            }
            _ => {}
        }
        Ok(false)
    }

    #[inline]
    fn on_items(
        self,
        driver: &Driver,
        items: &Bound<'_, PyList>,
        request: &Object<'_>,
    ) -> PyResult<bool> {
        let py = request.py();
        match self {
            Self::Append if has_room(driver, items)? => {
                items.append(Field::Item.get(request)?)?;
                succeed(request, None)?;
            }
            Self::Push if has_room(driver, items)? => {
                names(py).heappush.call1(py, (items, Field::Item.get(request)?))?;
                succeed(request, None)?;
            }
            Self::TakeOldest if !items.is_empty() => succeed(request, Some(pop(items, 0)?))?,
            Self::TakeSmallest if !items.is_empty() => {
                succeed(request, Some(names(py).heappop.bind(py).call1((items,))?))?;
            }
            Self::TakeMatch => {
                for item in items.try_iter()? {
                    let item = item?;
                    if Field::Filter.get(request)?.call1((&item,))?.is_truthy()? {
                        items.call_method1(intern!(py, "remove"), (&item,))?;
                        succeed(request, Some(item))?;
                        break;
                    }
                }
                return Ok(true);
            }
            _ => {}
        }
        Ok(false)
    }

    fn on_level(self, driver: &Driver, request: &Object<'_>) -> PyResult<bool> {
        let py = request.py();
        let (level, amount) = (driver.get(intern!(py, "_level"))?, Field::Amount.get(request)?);
        let level = match self {
            Self::Fill if driver.get(intern!(py, "_capacity"))?.sub(&level)?.ge(&amount)? => {
                names(py).add_in_place.bind(py).call1((level, amount))?
            }
            Self::Draw if level.ge(&amount)? => {
                names(py).subtract_in_place.bind(py).call1((level, amount))?
            }
            _ => return Ok(false),
        };
        driver.set(intern!(py, "_level"), level)?;
        succeed(request, None)?;
        Ok(true)
    }
}

/// Calls `rule` with one of the resource's lists, unless the model has put something else there.
#[inline]
fn with_list<'py>(
    driver: &Driver,
    name: &Bound<'py, PyString>,
    rule: impl FnOnce(&Bound<'py, PyList>) -> PyResult<bool>,
) -> PyResult<Option<bool>> {
    driver.get(name)?.cast_exact().ok().map(rule).transpose()
}

#[inline]
fn has_room(driver: &Driver, list: &Bound<'_, PyList>) -> PyResult<bool> {
    list.len().into_pyobject(list.py())?.lt(driver.get(intern!(list.py(), "_capacity"))?)
}
