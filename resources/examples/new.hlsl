// Type here. Each pass of spirv-opt is a step.
RWStructuredBuffer<float> values : register(u0);

float soften(float x) { return x * 0.25 + 0.5; }

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum += soften(values[id.x + i]);
    values[id.x] = sum;
}
