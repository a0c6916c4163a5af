# Node tests of ONNX 1.22 whose stored data contradicts the specification.
- case: [test_dft_inverse, test_dft_inverse_opset19]
  reason: >-
    The imaginary part of a real signal's Nyquist bin is exactly 0. The stored value is 1.9e-7,
    which is float32 rounding, and the test's atol is 1e-7.
- case: test_resize_downsample_scales_*_align_corners
  reason: >-
    align_corners divides by length_resized - 1, with length_resized the output's length. The stored
    data uses the unrounded product of scale and length, so [1,2,3,4] gives [1, 3.14] and the
    corners are not aligned.
- case: test_maxunpool_export_with_output_shape
  reason: >-
    The indices are those of a MaxPool over a tensor of output_shape, as PyTorch reads them too. The
    stored data counts them in the smaller inferred shape and pads afterwards.
