<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

/** One message. Its title and detail hold users' text, unescaped. */
final readonly class Alert
{
    /**
     * @param string $subject What it is about, such as a queue or a class. With the kind, it names the incident.
     * @param bool $isCovered Another alert already tells people of it, so only listeners need it.
     */
    public function __construct(
        public Kind $kind,
        public string $subject,
        public string $title,
        public string $detail,
        public object $event,
        public bool $isCovered = false,
    ) {}
}
