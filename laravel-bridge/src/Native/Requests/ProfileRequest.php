<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

use QueenMonitor\Native\Answers;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;

/** @extends Request<Answers\ProfileReport> */
final readonly class ProfileRequest extends Request
{
    public function __construct(
        public string $class = '',
        public string $window = '1h',
        /** Either takes the window's place. They are in seconds since 1970, and both are included. */
        public ?int $since = null,
        public ?int $until = null,
        /** Adds the flame graph. */
        public ?FlameView $flame = null,
        public ?AlertConfig $alerts = null,
    ) {}

    public function name(): string
    {
        return 'profile';
    }

    public function needs(): Needs
    {
        return Needs::Figures;
    }

    public function answer(string $text): Answers\ProfileReport
    {
        return Answers\ProfileReport::from(self::decode($text));
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'class' => $this->class,
            'window' => $this->window,
            'since' => $this->since,
            'until' => $this->until,
            'flame' => $this->flame,
            ...(in_array($this->alerts, [null, []], true) ? [] : ['alerts' => $this->alerts]),
        ];
    }
}
