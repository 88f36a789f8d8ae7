<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\MonitoredTags> */
final readonly class UnmonitorTagRequest extends Request
{
    public function __construct(
        public string $tag,
    ) {}

    public function name(): string
    {
        return 'unmonitor_tag';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\MonitoredTags
    {
        return Answers\MonitoredTags::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'tag' => $this->tag,
        ];
    }
}
