mod positions;
mod values;
