//! An emulator for AMD GPU code objects and an interpreter for comber's IR.
