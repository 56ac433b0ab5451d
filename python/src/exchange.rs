//! Arrow data to and from Python's libraries, through the capsules of Arrow's C interface.

use arrow_array::ffi::FFI_ArrowArray;
use arrow_array::{Array, RecordBatch, StructArray};
use arrow_pyarrow::FromPyArrow;
use arrow_schema::Schema;
use arrow_schema::ffi::FFI_ArrowSchema;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::error::Failure;
use crate::interpreter::{call, import};

/// Capsules that are already made, so that handing them over runs no Python code.
#[pyclass(frozen, module = "endlab._native")]
struct Capsules(Py<PyAny>);

#[pymethods]
impl Capsules {
    #[pyo3(signature = (_requested_schema = None))]
    fn __arrow_c_array__(&self, _requested_schema: Option<Py<PyAny>>) -> &Py<PyAny> {
        &self.0
    }

    fn __arrow_c_stream__(&self) -> &Py<PyAny> {
        &self.0
    }
}

/// What an object exports with its `method`, which is `__arrow_c_array__` or `__arrow_c_stream__`.
pub fn take_from<T: FromPyArrow>(object: &Bound<PyAny>, method: &str) -> PyResult<T> {
    let capsules = Capsules(call(&object.getattr(method)?, ())?.unbind());
    T::from_pyarrow_bound(Bound::new(object.py(), capsules)?.as_any())
}

pub fn schema_capsule<'py>(py: Python<'py>, schema: &Schema) -> PyResult<Bound<'py, PyCapsule>> {
    let schema = FFI_ArrowSchema::try_from(schema);
    let schema = schema.map_err(|error| Failure::new_err(error.to_string()))?;
    PyCapsule::new_with_value(py, schema, c"arrow_schema")
}

pub fn pyarrow_batch(py: Python<'_>, batch: RecordBatch) -> PyResult<Bound<'_, PyAny>> {
    let schema = schema_capsule(py, batch.schema_ref())?;
    let array = FFI_ArrowArray::new(&StructArray::from(batch).into_data());
    let array = PyCapsule::new_with_value(py, array, c"arrow_array")?;

    let capsules = Capsules((schema, array).into_pyobject(py)?.into_any().unbind());
    call(&import(py, c"pyarrow", "record_batch")?, (capsules,))
}
