// Command asm generates package vec's AVX2 kernels.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes     = 4
	expLimit  = 700 // vec.ExpLimit
	expDegree = 9   // (ln 2 / 2)¹⁰ / 10! < 1e-11
)

func main() {
	build.ConstraintExpr("!noasm")
	expDiff()
	addProduct()
	mulOnePlus()
	addScaledTo()
	weightedSums()
	build.Generate()
}

// expDiff writes z as n ln 2 + r with |r| ≤ ln 2 / 2, so that eᶻ = 2ⁿ eʳ.
func expDiff() {
	build.TEXT("expDiffAVX2", build.NOSPLIT, "func(dst, x, y []float64)")
	build.Pragma("noescape")
	dst, x, y := slice("dst"), slice("x"), slice("y")
	low, high := constant("low", -expLimit), constant("high", expLimit)
	log2e, ln2 := constant("log2e", math.Log2E), constant("ln2", math.Ln2)
	// Adding 1.5 · 2⁵² rounds to an integer and leaves it in the low bits.
	rounder := constant("rounder", 3<<51)
	taylor := build.GLOBL("taylor", build.RODATA|build.NOPTR)
	for power, term := 0, 1.0; power <= expDegree; power++ {
		for lane := range lanes {
			build.DATA(8*(lanes*power+lane), operand.F64(term))
		}
		term /= float64(power + 1)
	}

	forEachVector(func(at func(reg.Register) operand.Mem) {
		r, bits, n, sum := build.YMM(), build.YMM(), build.YMM(), build.YMM()
		build.Comment("r = clamp(x[i] - y[i])")
		build.VMOVUPD(at(x), r)
		build.VSUBPD(at(y), r, r)
		build.VMAXPD(low, r, r)
		build.VMINPD(high, r, r)
		build.Comment("n = round(r / ln 2); r -= n * ln 2")
		build.VMOVAPD(rounder, bits)
		build.VFMADD231PD(log2e, r, bits)
		build.VSUBPD(rounder, bits, n)
		build.VFNMADD231PD(ln2, n, r)
		build.Comment("sum = exp(r), by Horner's rule")
		build.VMOVUPD(taylor.Offset(8*lanes*expDegree), sum)
		for power := expDegree - 1; power >= 0; power-- {
			build.VFMADD213PD(taylor.Offset(8*lanes*power), r, sum)
		}
		build.Comment("dst[i] = sum with n added to its exponent")
		build.VPSLLQ(operand.U8(52), bits, bits)
		build.VPADDQ(bits, sum, sum)
		build.VMOVUPD(sum, at(dst))
	})
}

func addProduct() {
	build.TEXT("addProductAVX2", build.NOSPLIT, "func(dst, x, y []float64)")
	build.Pragma("noescape")
	dst, x, y := slice("dst"), slice("x"), slice("y")
	forEachVector(func(at func(reg.Register) operand.Mem) {
		sum, factor := build.YMM(), build.YMM()
		build.Comment("dst[i] += x[i] * y[i]")
		build.VMOVUPD(at(dst), sum)
		build.VMOVUPD(at(x), factor)
		build.VFMADD231PD(at(y), factor, sum)
		build.VMOVUPD(sum, at(dst))
	})
}

func mulOnePlus() {
	build.TEXT("mulOnePlusAVX2", build.NOSPLIT, "func(dst []float64, a float64, x []float64)")
	build.Pragma("noescape")
	dst, x, a := slice("dst"), slice("x"), build.YMM()
	build.VBROADCASTSD(build.Load(build.Param("a"), build.XMM()), a)
	forEachVector(func(at func(reg.Register) operand.Mem) {
		product, term := build.YMM(), build.YMM()
		build.Comment("dst[i] += dst[i] * (a * x[i])")
		build.VMOVUPD(at(dst), product)
		build.VMULPD(at(x), a, term)
		build.VFMADD231PD(term, product, product)
		build.VMOVUPD(product, at(dst))
	})
}

func addScaledTo() {
	build.TEXT("addScaledToAVX2", build.NOSPLIT, "func(dst, x []float64, a float64, y []float64)")
	build.Pragma("noescape")
	dst, x, y, a := slice("dst"), slice("x"), slice("y"), build.YMM()
	build.VBROADCASTSD(build.Load(build.Param("a"), build.XMM()), a)
	forEachVector(func(at func(reg.Register) operand.Mem) {
		sum := build.YMM()
		build.Comment("dst[i] = x[i] + a * y[i]")
		build.VMOVUPD(at(x), sum)
		build.VFMADD231PD(at(y), a, sum)
		build.VMOVUPD(sum, at(dst))
	})
}

func weightedSums() {
	build.TEXT("weightedSumsAVX2", build.NOSPLIT, "func(u, v, x, y []float64) (total, ofX, ofY float64)")
	build.Pragma("noescape")
	u, v, x, y := slice("u"), slice("v"), slice("x"), slice("y")
	total, ofX, ofY := zeros(), zeros(), zeros()
	loopOver("u", func(at func(reg.Register) operand.Mem) {
		weight := build.YMM()
		build.Comment("weight = u[i] * v[i]")
		build.VMOVUPD(at(u), weight)
		build.VMULPD(at(v), weight, weight)
		build.Comment("total += weight; ofX += weight * x[i]; ofY += weight * y[i]")
		build.VADDPD(weight, total, total)
		build.VFMADD231PD(at(x), weight, ofX)
		build.VFMADD231PD(at(y), weight, ofY)
	})
	storeSum(total, "total")
	storeSum(ofX, "ofX")
	storeSum(ofY, "ofY")
	build.VZEROUPPER()
	build.RET()
}

// forEachVector ends a kernel with a loop over dst.
func forEachVector(body func(at func(reg.Register) operand.Mem)) {
	loopOver("dst", body)
	build.VZEROUPPER()
	build.RET()
}

// loopOver loops over the named slice, whose length must be a positive multiple of
// lanes. at addresses a slice at the loop's index.
func loopOver(name string, body func(at func(reg.Register) operand.Mem)) {
	i, n := build.GP64(), build.Load(build.Param(name).Len(), build.GP64())
	build.XORQ(i, i)
	build.Label("loop")
	body(func(base reg.Register) operand.Mem { return operand.Mem{Base: base, Index: i, Scale: 8} })
	build.ADDQ(operand.U8(lanes), i)
	build.CMPQ(i, n)
	build.JL(operand.LabelRef("loop"))
}

// storeSum sets the named result to the sum of a vector's lanes.
func storeSum(vector reg.VecVirtual, result string) {
	sum := build.XMM()
	build.VEXTRACTF128(operand.U8(1), vector, sum)
	build.VADDPD(vector.AsX(), sum, sum)
	build.VHADDPD(sum, sum, sum)
	address, err := build.Return(result).Resolve()
	if err != nil {
		panic(err)
	}
	// build.Store would write MOVSD, which some CPUs run slowly before VZEROUPPER.
	build.VMOVSD(sum, address.Addr)
}

func zeros() reg.VecVirtual {
	vector := build.YMM()
	build.VXORPD(vector, vector, vector)
	return vector
}

func slice(name string) reg.Register { return build.Load(build.Param(name).Base(), build.GP64()) }

func constant(name string, value float64) reg.VecVirtual {
	vector := build.YMM()
	build.VBROADCASTSD(build.ConstData(name, operand.F64(value)), vector)
	return vector
}
