<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<null> */
final readonly class ForgetDepthsRequest extends Request
{
    public function __construct(
    ) {}

    public function name(): string
    {
        return 'forget_depths';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): null
    {
        return null;
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
        ];
    }
}
