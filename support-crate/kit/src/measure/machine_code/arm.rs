//! Decodes AArch64.

use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::{self, InstDecoder, Opcode, Operand, ShiftStyle, SizeCode};

use super::arm_simd;
use super::instruction::{ADDRESS, Flow, Instruction, Register, Source};

/// A call may change x0 to x18, and x30.
const CHANGED_BY_CALLS: u32 = ((1 << 19) - 1) | 1 << 30;

pub const ARGUMENTS: [Register; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

pub fn decode(code: &[u8], address: u64) -> Vec<Instruction> {
    let describe = |(address, word)| match decode_word(word) {
        Some(decoded) => describe(&decoded, address),
        None => Instruction::invalid(address),
    };
    words(code, address).map(describe).collect()
}

/// The addresses that the code puts into registers.
pub fn addresses_formed(code: &[u8], address: u64) -> Vec<u64> {
    let mut pages = [None::<u64>; 32];
    let mut formed = Vec::new();
    for (address, word) in words(code, address) {
        // This reads a whole file, so it decodes only what may matter.
        if !adds_a_constant(word) {
            continue;
        }
        let Some(decoded) = decode_word(word) else {
            continue;
        };
        match result(&decoded, address) {
            // An address takes two steps: `adrp` gives its page, and `add` the rest.
            Some(Source::Page(page)) => {
                if let Some(register) = register(decoded.operands[0]) {
                    pages[register] = Some(page);
                }
            }
            Some(Source::Offset(base, low)) => {
                if let Some(page) = pages[base].take() {
                    formed.push(page.wrapping_add(low));
                }
            }
            Some(Source::StartOfPage(base)) => formed.extend(pages[base].take()),
            Some(Source::Address(whole)) => formed.push(whole),
            _ => {}
        }
    }
    formed
}

/// Each instruction's address and bytes.
fn words(code: &[u8], start: u64) -> impl Iterator<Item = (u64, &[u8])> {
    let address = move |position: usize| start.wrapping_add(4 * position as u64);
    let words = code.chunks(4).enumerate();
    words.map(move |(position, word)| (address(position), word))
}

fn decode_word(word: &[u8]) -> Option<a64::Instruction> {
    InstDecoder::default().decode(&mut U8Reader::new(word)).ok()
}

/// Whether it is `adr`, `adrp`, or `add` or `sub` of a constant: bits 28 to 25 are 1000.
fn adds_a_constant(word: &[u8]) -> bool {
    matches!(word, [_, _, _, top] if top & 0b0001_1110 == 0b0001_0000)
}

fn describe(decoded: &a64::Instruction, address: u64) -> Instruction {
    let mut text = decoded.to_string();
    let target = target(decoded, address);
    let destination = || match (target, register(decoded.operands[0])) {
        (Some(target), _) => Source::Address(target),
        (None, Some(register)) => Source::Offset(register, 0),
        (None, None) => Source::Unknown,
    };
    let flow = match decoded.opcode {
        Opcode::B | Opcode::BR => Flow::Jump(destination()),
        Opcode::BL | Opcode::BLR => Flow::Call(destination()),
        Opcode::Bcc(_) | Opcode::BCcc(_) => target.map_or(Flow::Invalid, Flow::Branch),
        Opcode::CBZ | Opcode::CBNZ | Opcode::TBZ | Opcode::TBNZ => {
            target.map_or(Flow::Invalid, Flow::Branch)
        }
        Opcode::RET | Opcode::RETAA | Opcode::RETAB => Flow::Return,
        Opcode::BRK | Opcode::UDF | Opcode::HLT => Flow::Trap,
        // Signed pointers, which are not followed.
        _ if text.starts_with("bra") => Flow::Jump(Source::Unknown),
        _ if text.starts_with("blra") => Flow::Call(Source::Unknown),
        _ => Flow::Next,
    };
    if let Some(start) = text.find('$') {
        text.replace_range(start.., ADDRESS);
    }
    let sets = register(decoded.operands[0]).zip(result(decoded, address));
    Instruction {
        writes: writes(decoded, &text, flow),
        sets,
        mentions: target.map(|target| sets.map_or(Source::Address(target), |(_, value)| value)),
        offsets: offsets(decoded),
        simd: arm_simd::describe(decoded, &text),
        is_padding: text == "nop",
        ..Instruction::new(address, text, flow)
    }
}

fn target(decoded: &a64::Instruction, address: u64) -> Option<u64> {
    decoded.operands.iter().find_map(|operand| match *operand {
        Operand::PCOffset(offset) => Some(address.wrapping_add_signed(offset)),
        _ => None,
    })
}

fn register(operand: Operand) -> Option<Register> {
    match operand {
        // Number 31 is zero or the stack pointer, and neither is an address in the file.
        Operand::Register(_, number) | Operand::RegisterOrSP(_, number) if number < 31 => {
            Some(number.into())
        }
        _ => None,
    }
}

fn offsets(decoded: &a64::Instruction) -> Option<(Register, u64)> {
    match (decoded.opcode, decoded.operands) {
        (Opcode::ADD, [_, base, Operand::Immediate(low), _]) => Some((register(base)?, low.into())),
        (_, [_, Operand::RegPreIndex(base, low, false), ..]) => Some((base.into(), low as u64)),
        _ => None,
    }
}

/// Covers the ways in which LLVM loads a function's address or looks up a jump table.
fn result(decoded: &a64::Instruction, address: u64) -> Option<Source> {
    use Operand::{RegRegOffset, RegShift, Register as Plain};
    let entry = |table: u16, bytes| {
        Some(Source::Entry {
            table: table.into(),
            bytes,
        })
    };
    match (decoded.opcode, decoded.operands) {
        (Opcode::ADR, _) => target(decoded, address).map(Source::Address),
        (Opcode::ADRP, _) => target(decoded, address & !0xfff).map(Source::Page),
        (Opcode::ADD, [_, base, RegShift(ShiftStyle::LSL, shift, _, entry), _]) => {
            Some(Source::Sum {
                base: register(base)?,
                entry: entry.into(),
                shift,
            })
        }
        (Opcode::ADD, _) => offsets(decoded).map(|(base, low)| sum(base, low)),
        // This is how `mov` is encoded.
        (Opcode::ORR, [_, Plain(SizeCode::X, 31), RegShift(_, 0, _, from), _]) => {
            Some(Source::Offset(from.into(), 0))
        }
        (Opcode::LDRB, [_, RegRegOffset(table, ..), ..]) => entry(table, 1),
        (Opcode::LDRH, [_, RegRegOffset(table, ..), ..]) => entry(table, 2),
        (Opcode::LDRSW, [_, RegRegOffset(table, ..), ..]) => entry(table, 4),
        (Opcode::LDR, [Plain(SizeCode::X, _), ..]) => target(decoded, address)
            .map(Source::Slot)
            .or(offsets(decoded).map(|(base, low)| Source::Load(base, low))),
        _ => None,
    }
}

/// Only a linker writes an addition of zero, to finish an address.
pub fn sum(base: Register, low: u64) -> Source {
    match low {
        0 => Source::StartOfPage(base),
        _ => Source::Offset(base, low),
    }
}

/// Errs towards too many, which can only turn a known address into an unknown one.
fn writes(decoded: &a64::Instruction, text: &str, flow: Flow) -> u32 {
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    let results = match flow {
        Flow::Call(_) => return CHANGED_BY_CALLS,
        Flow::Next if starts_with(&["str", "stur", "stp", "ccm"]) => 0,
        Flow::Next if starts_with(&["ld", "swp"]) => 2,
        Flow::Next => 1,
        _ => 0,
    };
    let mut written = 0;
    for (position, operand) in decoded.operands.into_iter().enumerate() {
        match operand {
            // These forms also move the register that holds the address.
            Operand::RegPreIndex(base, _, true)
            | Operand::RegPostIndex(base, _)
            | Operand::RegPostIndexReg(base, _) => written |= 1 << base,
            Operand::RegisterPair(_, first) => written |= 0b11 << first,
            // The results are the first operands.
            _ if position < results => {
                if let Some(number) = register(operand) {
                    written |= 1 << number;
                }
            }
            _ => {}
        }
    }
    written
}

#[test]
fn an_address_may_start_a_page() {
    use super::registers::{Registers, Value};

    // `adrp x3, .` and `add x3, x3, #0`
    let code = [0x9000_0003_u32, 0x9100_0063]
        .map(u32::to_le_bytes)
        .concat();
    let mut registers = Registers::default();
    for instruction in decode(&code, 0x5040) {
        registers = registers.after(&instruction);
    }
    assert!(registers.evaluate(Source::Offset(3, 0)) == Value::Address(0x5000));
    assert_eq!(addresses_formed(&code, 0x5040), [0x5000]);
}
