//! A fast compiler from LLVM IR to AMD GPU code objects.
