# What each shipped backend judges, so that one which loses an operator fails and is not skipped.
#   unjudged_BACKEND     the files of cases/ of which it runs nothing; it must judge every other
#   operators_BACKEND    the operators that it runs itself, in the forward pass of some case

set(unjudged_cpu
  ops/affine_grid ops/bit_cast ops/bit_shift ops/causal_conv_with_state ops/center_crop_pad
  ops/col2im ops/compress ops/conv_integer ops/deform_conv ops/dequantize_packed ops/det ops/dft
  ops/dynamic_quantize_linear ops/eye_like ops/glu ops/grid_sample ops/grouped_mat_mul
  ops/linear_attention ops/log_cum_sum_exp ops/lp_normalization ops/lp_pool ops/mat_mul_integer
  ops/max_roi_pool ops/max_unpool ops/mean_variance_normalization ops/non_max_suppression
  ops/non_zero ops/one_hot ops/optimizers ops/pack ops/quantize_linear ops/random
  ops/reverse_sequence ops/roi_align ops/shrink ops/spectral_weights ops/stft ops/tensor_scatter
  ops/tf_idf_vectorizer ops/top_k ops/unique)
set(operators_cpu
  Abs Add And ArgMax ArgMin Atan Attention AveragePool BatchNormalization BitwiseAnd BitwiseNot
  BitwiseOr BitwiseXor Cast CastLike Ceil Celu Clip Concat Constant ConstantOfShape Conv
  ConvTranspose Cos Cosh CumSum DepthToSpace Div Dropout Einsum Elu Equal Erf Exp Expand Flatten
  Floor GRU Gather GatherElements GatherND Gelu Gemm GlobalAveragePool GlobalMaxPool Greater
  GreaterOrEqual GroupNormalization HardSigmoid HardSwish Identity InstanceNormalization IsInf IsNaN
  LRN LSTM LayerNormalization LeakyRelu Less LessOrEqual Log LogSoftmax MatMul Max MaxPool Min Mish
  Mod Mul Neg NegativeLogLikelihoodLoss Not Or PRelu Pad Pow RMSNormalization RNN Range Reciprocal
  ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum
  ReduceSumSquare Relu Reshape Resize RotaryEmbedding Round Scatter ScatterElements ScatterND Selu
  Shape Sigmoid Sign Sin Sinh Size Slice Softmax SoftmaxCrossEntropyLoss Softplus Softsign
  SpaceToDepth Split Sqrt Squeeze Sub Sum Swish Tan Tanh ThresholdedRelu Tile Transpose Trilu
  Unsqueeze Where Xor ai.gradgate.BCEWithLogitsLoss ai.gradgate.L1Loss ai.gradgate.MSELoss)

set(unjudged_cuda-emulated
  ops/affine_grid ops/arg_max ops/bit_cast ops/bit_shift ops/causal_conv_with_state
  ops/center_crop_pad ops/clip ops/col2im ops/compress ops/conv_integer ops/cumulative
  ops/deform_conv ops/depth_to_space ops/dequantize_packed ops/det ops/dft
  ops/dynamic_quantize_linear ops/einsum ops/elu ops/eye_like ops/flatten ops/glu ops/grid_sample
  ops/group_normalization ops/grouped_mat_mul ops/gru ops/hard_sigmoid ops/identity
  ops/linear_attention ops/log_cum_sum_exp ops/lp_normalization ops/lp_pool ops/lrn ops/lstm
  ops/mat_mul_integer ops/max_roi_pool ops/max_unpool ops/mean_variance_normalization ops/mish
  ops/mod ops/non_max_suppression ops/non_zero ops/one_hot ops/optimizers ops/pack ops/pad
  ops/quantize_linear ops/random ops/range ops/reduce_norms ops/reduce_prod ops/reshape ops/resize
  ops/reverse_sequence ops/rnn ops/roi_align ops/rotary_embedding ops/round ops/shape ops/shrink
  ops/softsign ops/spectral_weights ops/squeeze ops/stft ops/swish ops/tensor_scatter
  ops/tf_idf_vectorizer ops/thresholded_relu ops/tile ops/top_k ops/trilu ops/unique
  llm/attention)
set(operators_cuda-emulated
  Abs Add And AveragePool BatchNormalization Cast CastLike Concat ConstantOfShape Conv Cos Div
  Dropout Equal Erf Exp Expand Gather GatherElements GatherND Gelu Gemm GlobalAveragePool Greater
  GreaterOrEqual IsNaN LayerNormalization LeakyRelu Less LessOrEqual Log LogSoftmax MatMul Max
  MaxPool Min Mul Neg NegativeLogLikelihoodLoss Not Or Pow RMSNormalization Reciprocal ReduceMax
  ReduceMean ReduceMin ReduceSum Relu ScatterElements ScatterND Sigmoid Sin Slice Softmax
  SoftmaxCrossEntropyLoss Softplus Split Sqrt Sub Sum Tanh Transpose Where Xor
  ai.gradgate.BCEWithLogitsLoss ai.gradgate.L1Loss ai.gradgate.MSELoss)

set(unjudged_onnxruntime
  ops/bit_cast ops/causal_conv_with_state ops/deform_conv ops/dequantize_packed ops/glu ops/gradient
  ops/grouped_mat_mul ops/linear_attention ops/log_cum_sum_exp ops/mean_losses ops/optimizers
  ops/pack ops/random ops/tensor_scatter)
set(operators_onnxruntime
  Abs Acos Acosh Add AffineGrid And ArgMax ArgMin Asin Asinh Atan Atanh Attention AveragePool
  BatchNormalization BitShift BitwiseAnd BitwiseNot BitwiseOr BitwiseXor BlackmanWindow Cast
  CastLike Ceil Celu CenterCropPad Clip Col2Im Compress Concat Constant ConstantOfShape Conv
  ConvInteger ConvTranspose Cos Cosh CumSum DFT DepthToSpace DequantizeLinear Det Div Dropout
  DynamicQuantizeLinear Einsum Elu Equal Erf Exp Expand EyeLike Flatten Floor GRU Gather
  GatherElements GatherND Gelu Gemm GlobalAveragePool GlobalLpPool GlobalMaxPool Greater
  GreaterOrEqual GridSample GroupNormalization HammingWindow HannWindow HardSigmoid HardSwish
  Hardmax Identity InstanceNormalization IsInf IsNaN LRN LSTM LayerNormalization LeakyRelu Less
  LessOrEqual Log LogSoftmax LpNormalization LpPool MatMul MatMulInteger Max MaxPool MaxRoiPool
  MaxUnpool Mean MeanVarianceNormalization MelWeightMatrix Min Mish Mod Mul Neg
  NegativeLogLikelihoodLoss NonMaxSuppression NonZero Not OneHot Or PRelu Pad Pow QLinearConv
  QLinearMatMul QuantizeLinear RMSNormalization RNN Range Reciprocal ReduceL1 ReduceL2 ReduceLogSum
  ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare Relu Reshape
  Resize ReverseSequence RoiAlign RotaryEmbedding Round STFT Scatter ScatterElements ScatterND Selu
  Shape Shrink Sigmoid Sign Sin Sinh Size Slice Softmax SoftmaxCrossEntropyLoss Softplus Softsign
  SpaceToDepth Split Sqrt Squeeze Sub Sum Swish Tan Tanh TfIdfVectorizer ThresholdedRelu Tile TopK
  Transpose Trilu Unique Unsqueeze Upsample Where Xor)

# ONNX Runtime's own operators, which no other backend has.
set(microsoft_files
  ops/microsoft/attention ops/microsoft/blocks ops/microsoft/decoding ops/microsoft/fused
  ops/microsoft/gelus ops/microsoft/norms ops/microsoft/qlinear ops/microsoft/quantized
  ops/microsoft/special)
list(APPEND unjudged_cpu ${microsoft_files})
list(APPEND unjudged_cuda-emulated ${microsoft_files})
list(APPEND operators_onnxruntime
  SimplifiedLayerNormalization com.microsoft.Attention com.microsoft.BiasGelu
  com.microsoft.DequantizeLinear com.microsoft.DynamicQuantizeMatMul
  com.microsoft.EmbedLayerNormalization com.microsoft.FastGelu com.microsoft.FusedConv
  com.microsoft.FusedGemm com.microsoft.FusedMatMul com.microsoft.GatherBlockQuantized
  com.microsoft.Gelu com.microsoft.GroupQueryAttention com.microsoft.MatMulIntegerToFloat
  com.microsoft.MatMulNBits com.microsoft.MultiHeadAttention com.microsoft.QAttention
  com.microsoft.QEmbedLayerNormalization com.microsoft.QGemm com.microsoft.QLinearAdd
  com.microsoft.QLinearAveragePool com.microsoft.QLinearConcat
  com.microsoft.QLinearGlobalAveragePool com.microsoft.QLinearLeakyRelu com.microsoft.QLinearMul
  com.microsoft.QLinearSigmoid com.microsoft.QLinearSoftmax com.microsoft.QLinearWhere
  com.microsoft.QuantizeLinear com.microsoft.QuickGelu com.microsoft.RotaryEmbedding
  com.microsoft.SkipLayerNormalization com.microsoft.SkipSimplifiedLayerNormalization)
