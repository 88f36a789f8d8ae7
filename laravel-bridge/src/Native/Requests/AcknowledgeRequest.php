<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\AlertChange> */
final readonly class AcknowledgeRequest extends Request
{
    public function __construct(
        public KnownState $known,
        public string $id,
        public ?string $by,
        public bool $tellsEnds,
    ) {}

    public function name(): string
    {
        return 'acknowledge';
    }

    public function needs(): Needs
    {
        return Needs::Store;
    }

    public function answer(string $text): Answers\AlertChange
    {
        return Answers\AlertChange::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'known' => $this->known,
            'id' => $this->id,
            'by' => $this->by,
            'tells_ends' => $this->tellsEnds,
        ];
    }
}
