//! Attributes and methods, with a memory of what the name meant for each class.

use std::cell::Cell;
use std::ffi::CStr;
use std::ptr::{fn_addr_eq, null_mut};

use pyo3::PyTypeInfo;
use pyo3::exceptions::PyAttributeError;
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyType;

use super::call::{Argument, call_out, padded};
use super::layout::{self, Values};
use super::name::{Name, version_of};
use super::native::Body;
use super::{
    Function, Guarded, Object, Outcome, Raised, Reply, catch, none, owned, raised_is, spare,
};

/// What a class, or one of its bases, has under a name.
#[derive(Clone, Copy)]
enum Member {
    /// Nothing, or a value that is no descriptor. An instance's own attribute comes first.
    Plain,
    /// A function. An instance's own attribute comes first.
    Method,
    Property,
    /// Anything for which there is no shortcut.
    Other,
}

/// What a name means for the instances of one class.
#[derive(Clone, Copy)]
struct Meaning {
    /// The class's version. While that matches, the class still holds `of_class`.
    version: u32,
    /// The version again if the member is plain and instances have a place for the name.
    version_if_stored: u32,
    /// The version again if the member has a body and instances have no place for the name.
    version_if_native: u32,
    member: Member,
    /// The place among an instance's values, which counts only if it is less than `shared`.
    index: u8,
    /// How many names the instances shared. When there are more, this one may be among them.
    shared: u8,
    of_class: *mut PyObject,
    body: Option<&'static Body>,
}

/// A version that matches no class which looks in the same cell as one of this version does.
const fn unlike(version: u32) -> u32 {
    version ^ 1
}

impl Meaning {
    /// What stands in the cell for a version when nothing is known.
    const fn unknown(version: u32) -> Self {
        Self {
            version: unlike(version),
            version_if_stored: unlike(version),
            version_if_native: unlike(version),
            member: Member::Other,
            index: 0,
            shared: 0,
            of_class: null_mut(),
            body: None,
        }
    }
}

/// What `object.name` comes to, as far as can be told without running Python code.
enum Found<'py> {
    Value(Object<'py>),
    Method(Object<'py>),
    Getter(Object<'py>),
    Unknown,
}

/// How many classes an attribute remembers. A model has some ten kinds of event.
const CLASSES: usize = 128;

/// The name of an attribute or a method.
pub struct Attribute {
    meanings: Guarded<[Cell<Meaning>; CLASSES]>,
    name: Name,
}

impl Attribute {
    pub const fn new(name: &'static CStr) -> Self {
        let mut meanings = [const { Cell::new(Meaning::unknown(0)) }; CLASSES];
        let mut cell = 0;
        while cell < CLASSES {
            meanings[cell] = Cell::new(Meaning::unknown(cell as u32));
            cell += 1;
        }
        Self { meanings: Guarded::new(meanings), name: Name::new(name) }
    }

    /// `object.name`
    #[inline(always)]
    pub fn get<'py>(&self, object: &Object<'py>) -> Reply<'py> {
        // SAFETY: The instance or its class holds what `stored` gives.
        match unsafe { Bound::from_borrowed_ptr_or_opt(object.py(), self.stored(object)) } {
            Some(value) => Ok(value),
            None => self.get_elsewhere(object.as_borrowed()),
        }
    }

    /// `id(object.name)`, which spares a change to the value's count of references.
    #[inline(always)]
    pub fn id(&self, object: &Object<'_>) -> Outcome<*mut PyObject> {
        match self.stored(object) {
            value if value.is_null() => Ok(self.get_elsewhere(object.as_borrowed())?.as_ptr()),
            value => Ok(value),
        }
    }

    /// `object.name = value`
    #[inline(always)]
    pub fn set<'py>(&self, object: &Object<'py>, value: Object<'py>) -> Outcome<()> {
        let Some((values, index, _)) = self.place(object) else {
            return self.set_elsewhere(object.as_borrowed(), value);
        };
        // SAFETY: `place` vouches for the index, and the instance gives up the old value.
        drop(unsafe {
            Bound::from_owned_ptr_or_opt(object.py(), values.replace(index, value.into_ptr()))
        });
        Ok(())
    }

    /// `object.name`, where that is most likely a method which is to be bound.
    #[inline(always)]
    pub fn bind<'py>(&self, object: &Object<'py>) -> Reply<'py> {
        match self.native_method(object) {
            Some(body) => spare::new_method(&body.function(object.py()), object),
            None => self.get_elsewhere(object.as_borrowed()),
        }
    }

    /// `object.name`, where that is most likely a property.
    #[inline(always)]
    pub fn compute<'py>(&self, object: &Object<'py>) -> Reply<'py> {
        let (version, cell) = self.cell(&class_of(object));
        let Meaning { version: known, member, of_class, .. } = cell.get();
        if known == version
            && matches!(member, Member::Property)
            // SAFETY: The version matches, so the class holds the property, and that its getter.
            && let Some(getter) = unsafe { Borrowed::from_ptr_or_opt(object.py(), layout::getter(of_class)) }
            && let Some(body) = Body::of(&getter)
        {
            return body.run(object.py(), padded(&[object.as_borrowed()]));
        }
        self.get_elsewhere(object.as_borrowed())
    }

    /// Has the instances of an object's class keep a place for the name, if they have none yet.
    #[cold]
    pub fn reserve(&self, object: &Object<'_>) -> Outcome<()> {
        let Meaning { member, index, shared, .. } = self.meaning(object);
        // SAFETY: `shared_names` has just been asked. A plain member runs no code for either step.
        unsafe {
            let has_values = layout::shared_names(object.get_type_ptr())
                .and_then(|_| Values::of(object.as_ptr()));
            if matches!(member, Member::Plain) && index == shared && has_values.is_some() {
                self.set(object, none(object.py()))?;
                if ffi::PyObject_SetAttr(object.as_ptr(), self.name.get(object.py()), null_mut())
                    < 0
                {
                    return Err(Raised);
                }
            }
        }
        Ok(())
    }

    /// `hasattr(object, name)`
    pub fn is_on(&self, object: &Object<'_>) -> Outcome<bool> {
        match self.get(object) {
            Err(_) if raised_is(&PyAttributeError::type_object(object.py())) => {
                catch(object.py());
                Ok(false)
            }
            found => found.map(|_| true),
        }
    }

    /// `first.name(*others)`, where the arguments are the first and the others.
    #[inline(always)]
    pub fn call<'py, const N: usize>(&self, arguments: [&Object<'py>; N]) -> Reply<'py> {
        let (object, arguments) = (arguments[0], arguments.map(Bound::as_borrowed));
        match self.native_method(object) {
            Some(body) => body.run(object.py(), padded(&arguments)),
            None => self.call_elsewhere(&arguments),
        }
    }

    /// The function that a class has under this name.
    #[inline(always)]
    pub(super) fn function_of<'py>(&self, class: &Bound<'py, PyType>) -> Option<Object<'py>> {
        let (version, cell) = self.cell(class);
        if cell.get().version != version {
            self.learn(class);
        }
        let Meaning { member: Member::Method, of_class, .. } = cell.get() else { return None };
        // SAFETY: The version matches.
        (cell.get().version == version_of(class))
            .then(|| unsafe { Bound::from_borrowed_ptr(class.py(), of_class) })
    }

    #[inline(always)]
    fn cell<'a>(&'a self, class: &Bound<'a, PyType>) -> (u32, &'a Cell<Meaning>) {
        let version = version_of(class);
        (version, &self.meanings.get(class.py())[version as usize % CLASSES])
    }

    /// The value, or null if there is no shortcut to it.
    #[inline(always)]
    fn stored(&self, object: &Object<'_>) -> *mut PyObject {
        let Some((values, index, of_class)) = self.place(object) else { return null_mut() };
        // SAFETY: `place` vouches for the index.
        let own = unsafe { values.get(index) };
        if own.is_null() { of_class } else { own }
    }

    /// The instance's values, the name's place among them if it has one, and the class's value.
    #[inline(always)]
    fn place(&self, object: &Object<'_>) -> Option<(Values, u8, *mut PyObject)> {
        let (version, cell) = self.cell(&class_of(object));
        let Meaning { version_if_stored, index, of_class, .. } = cell.get();
        if version_if_stored != version {
            return None;
        }
        // SAFETY: The name has a place, so the class has shared names.
        Some((unsafe { Values::of(object.as_ptr()) }?, index, of_class))
    }

    /// The body of the class's method, if it has one and the instance does not hide it.
    #[inline(always)]
    fn native_method(&self, object: &Object<'_>) -> Option<&'static Body> {
        let (version, cell) = self.cell(&class_of(object));
        let Meaning { version_if_native, shared, body, .. } = cell.get();
        if version_if_native != version {
            return None;
        }
        // SAFETY: `learn` sets that version only for a class that has shared names.
        unsafe {
            Values::of(object.as_ptr())?;
            let is_hidden = layout::count_shared(object.get_type_ptr()) != usize::from(shared);
            body.filter(|body| !is_hidden && body.is_current())
        }
    }

    #[cold]
    fn get_elsewhere<'py>(&self, object: Argument<'_, 'py>) -> Reply<'py> {
        let (py, object) = (object.py(), &*object);
        match self.find(object) {
            Found::Value(value) => Ok(value),
            Found::Getter(getter) => super::call(&getter, [object]),
            Found::Method(function) => spare::new_method(&function, object),
            // SAFETY: Both are alive.
            Found::Unknown => unsafe {
                owned(py, ffi::PyObject_GetAttr(object.as_ptr(), self.name.get(py)))
            },
        }
    }

    #[cold]
    fn set_elsewhere<'py>(&self, object: Argument<'_, 'py>, value: Object<'py>) -> Outcome<()> {
        // SAFETY: All three are alive.
        if unsafe {
            ffi::PyObject_SetAttr(object.as_ptr(), self.name.get(object.py()), value.as_ptr())
        } < 0
        {
            return Err(Raised);
        }
        // The name may have a place now, for the next time.
        self.meaning(&object);
        Ok(())
    }

    #[cold]
    fn call_elsewhere<'py>(&self, arguments: &[Argument<'_, 'py>]) -> Reply<'py> {
        let (object, others) = (&arguments[0], &arguments[1..]);
        match self.find(object) {
            Found::Method(function) => call_out(&function, arguments),
            Found::Value(callable) => call_out(&callable, others),
            _ => call_out(&self.get_elsewhere(*object)?, others),
        }
    }

    #[inline(always)]
    fn find<'py>(&self, object: &Object<'py>) -> Found<'py> {
        let (py, meaning) = (object.py(), self.meaning(object));
        // SAFETY: The version has just matched, and `Member` says what type the member has.
        let of_class = unsafe {
            let member = match meaning.member {
                Member::Other => return Found::Unknown,
                Member::Property => layout::getter(meaning.of_class),
                Member::Plain | Member::Method => meaning.of_class,
            };
            Bound::from_borrowed_ptr_or_opt(py, member)
        };
        if let Member::Property = meaning.member {
            return of_class.map_or(Found::Unknown, Found::Getter);
        }
        // SAFETY: The object is alive, and `Values` are used only if its class has shared names. A
        // dictionary is held during a search, since a key that is no string can run any code.
        let own = unsafe {
            if meaning.shared > 0
                && let Some(values) = Values::of(object.as_ptr())
            {
                let own = if meaning.index < meaning.shared {
                    values.get(meaning.index)
                } else {
                    null_mut()
                };
                Bound::from_borrowed_ptr_or_opt(py, own)
            } else if let Some(dict) =
                Bound::from_borrowed_ptr_or_opt(py, layout::dict_of(object.as_ptr()))
            {
                Bound::from_borrowed_ptr_or_opt(py, self.name.item_of(py, dict.as_ptr()))
            } else {
                return Found::Unknown;
            }
        };
        match (own, of_class, meaning.member) {
            (Some(value), ..) | (None, Some(value), Member::Plain) => Found::Value(value),
            (None, Some(function), _) => Found::Method(function),
            (None, None, _) => Found::Unknown,
        }
    }

    /// What the name means for an object's class now.
    #[inline(always)]
    fn meaning(&self, object: &Object<'_>) -> Meaning {
        let is_current = || {
            let (version, cell) = self.cell(&class_of(object));
            let meaning = cell.get();
            (meaning.version == version && meaning.shared == shared_by(&class_of(object)))
                .then_some(meaning)
        };
        is_current().unwrap_or_else(|| {
            self.learn(&object.get_type());
            is_current().unwrap_or(Meaning::unknown(0))
        })
    }

    /// Finds out what the name means for a class, and puts that in its cell.
    #[cold]
    fn learn(&self, class: &Bound<'_, PyType>) {
        let ((version, cell), shared) = (self.cell(class), shared_by(class));
        // A class gets a version when the C API next looks into it, which the caller will have it do.
        if version == 0 {
            return;
        }
        // Two classes that want one cell take turns in it, and the other waits in a distant one.
        let spare = &self.meanings.get(class.py())[(version as usize + CLASSES / 2) % CLASSES];
        let meaning = match spare.get() {
            waiting if (waiting.version, waiting.shared) == (version, shared) => waiting,
            _ => self.work_out(class, version),
        };
        let displaced = cell.replace(meaning);
        let belongs_here = displaced.version as usize % CLASSES == version as usize % CLASSES;
        if belongs_here && displaced.version != version {
            spare.set(displaced);
        }
    }

    fn work_out(&self, class: &Bound<'_, PyType>, version: u32) -> Meaning {
        let found = class.mro().as_slice().iter().find_map(|base| self.name.defined_in(base));
        let member = classify(class, found.as_ref());
        let body = found.as_ref().and_then(Body::of).filter(|_| matches!(member, Member::Method));
        let name = self.name.get(class.py());
        // SAFETY: Shared names are all exactly strings, and comparing those runs no Python code.
        let (index, shared) = unsafe {
            let names = layout::shared_names(class.as_type_ptr()).unwrap_or_default();
            let before =
                names.iter().take_while(|entry| ffi::PyUnicode_Compare(entry.name, name) != 0);
            (before.count() as u8, names.len() as u8)
        };
        let version_if = |condition| if condition { version } else { unlike(version) };
        Meaning {
            version,
            version_if_stored: version_if(matches!(member, Member::Plain) && index < shared),
            version_if_native: version_if(body.is_some() && index == shared && shared > 0),
            member,
            index,
            shared,
            of_class: found.map_or(null_mut(), |found| found.as_ptr()),
            body,
        }
    }
}

fn classify(class: &Bound<'_, PyType>, member: Option<&Object<'_>>) -> Member {
    // SAFETY: The class is alive, and so is the member's.
    let (class, kind) =
        unsafe { (&*class.as_type_ptr(), member.map(|member| &*member.get_type_ptr())) };
    let (get, set): (ffi::getattrofunc, ffi::setattrofunc) =
        (ffi::PyObject_GenericGetAttr, ffi::PyObject_GenericSetAttr);
    if !class.tp_getattro.is_some_and(|own| fn_addr_eq(own, get))
        || !class.tp_setattro.is_some_and(|own| fn_addr_eq(own, set))
    {
        return Member::Other;
    }
    let Some((member, kind)) = member.zip(kind) else { return Member::Plain };
    if Function::of(member.as_borrowed()).is_some() {
        Member::Method
    } else if member.get_type_ptr() == &raw mut ffi::PyProperty_Type {
        Member::Property
    } else if kind.tp_descr_get.is_none()
        && kind.tp_descr_set.is_none()
        && kind.tp_flags & ffi::Py_TPFLAGS_IMMUTABLETYPE != 0
    {
        // If the member's own class were mutable, it could become a descriptor unseen.
        Member::Plain
    } else {
        Member::Other
    }
}

/// An object's class, for use before any Python code runs, since that could assign `__class__`.
#[inline(always)]
fn class_of<'a, 'py>(object: &'a Object<'py>) -> Borrowed<'a, 'py, PyType> {
    // SAFETY: An object holds its class.
    unsafe {
        Borrowed::from_ptr_or_opt(object.py(), object.get_type_ptr().cast())
            .unwrap_unchecked()
            .cast_unchecked()
    }
}

/// How many names the instances of a class share.
#[inline(always)]
fn shared_by(class: &Bound<'_, PyType>) -> u8 {
    // SAFETY: The class is alive, and the slice is not kept.
    unsafe { layout::shared_names(class.as_type_ptr()) }.map_or(0, |names| names.len() as u8)
}
