<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\DoctorReport> */
final readonly class DoctorRequest extends Request
{
    public function __construct(
        public Setup $setup,
    ) {}

    public function name(): string
    {
        return 'doctor';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): Answers\DoctorReport
    {
        return Answers\DoctorReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'setup' => $this->setup,
        ];
    }
}
