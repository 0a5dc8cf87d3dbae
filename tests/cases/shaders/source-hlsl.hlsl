// Tests that HLSL opens, with its entry point and stage found.
RWStructuredBuffer<float> level : register(u0);
float soften(float x) { return x * 0.25 + 0.5; }
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) { level[id.x] = soften(level[id.x]); }
