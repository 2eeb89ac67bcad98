//! The accuracy of the float functions and the quality of the random numbers.

mod random;
