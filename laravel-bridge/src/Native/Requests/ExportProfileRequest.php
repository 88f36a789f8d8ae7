<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\ProfileExport> */
final readonly class ExportProfileRequest extends Request
{
    public function __construct(
        public string $class,
        public string $window,
        /** Either takes the window's place. They are in seconds since 1970, and both are included. */
        public ?int $since,
        public ?int $until,
        public string $format,
    ) {}

    public function name(): string
    {
        return 'export_profile';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\ProfileExport
    {
        return Answers\ProfileExport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'window' => $this->window,
            'since' => $this->since,
            'until' => $this->until,
            'format' => $this->format,
        ];
    }
}
