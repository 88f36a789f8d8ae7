<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\Arguments> */
final readonly class ArgumentsRequest extends Request
{
    public function __construct(
        public string $payload,
    ) {}

    public function name(): string
    {
        return 'arguments';
    }

    public function needs(): Needs
    {
        return Needs::Nothing;
    }

    public function answer(string $text): Answers\Arguments
    {
        return Answers\Arguments::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'payload' => $this->payload,
        ];
    }
}
