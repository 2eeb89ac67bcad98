//! The accuracy of the float functions and the quality of the random numbers.

mod bounds;
mod c_library;
mod functions;
mod random;
mod reference;
mod sampler;
mod special;
mod ulps;
mod wide;
