<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

/** What one run found of one kind of incident. */
final readonly class Observation
{
    /**
     * @param list<Alert> $alerts
     * @param list<string> $unmeasured How the subjects begin that could not be measured, and so have not recovered.
     */
    public function __construct(
        public Kind $kind,
        public array $alerts,
        private array $unmeasured = [],
    ) {}

    public static function unmeasured(Kind $kind): self
    {
        return new self($kind, [], ['']);
    }

    public function isClear(string $subject): bool
    {
        foreach ($this->alerts as $alert) {
            if ($alert->subject === $subject) {
                return false;
            }
        }

        return !str($subject)->startsWith($this->unmeasured) && !in_array('', $this->unmeasured, true);
    }
}
