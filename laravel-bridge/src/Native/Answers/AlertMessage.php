<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Answers;

final readonly class AlertMessage implements \JsonSerializable
{
    public function __construct(
        public string $route,
        /** An alert's kind, `recovery` or `unchecked`. */
        public string $kind,
        public string $subject,
        public string $title,
        public string $detail,
        /** @var 'critical'|'warning'|'notice' */
        public string $severity,
        public Link $link,
        /** The arguments of its event. Of the first incident, if there are several. */
        public mixed $event,
        /** @var list<IncidentLine> The first hundred. */
        public array $incidents,
        public Receipt $receipt,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            route: $json['route'],
            kind: $json['kind'],
            subject: $json['subject'],
            title: $json['title'],
            detail: $json['detail'],
            severity: $json['severity'],
            link: Link::from($json['link']),
            event: $json['event'] ?? null,
            incidents: array_map(IncidentLine::from(...), $json['incidents']),
            receipt: Receipt::from($json['receipt']),
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'route' => $this->route,
            'kind' => $this->kind,
            'subject' => $this->subject,
            'title' => $this->title,
            'detail' => $this->detail,
            'severity' => $this->severity,
            'link' => $this->link,
            'event' => $this->event,
            'incidents' => $this->incidents,
            'receipt' => $this->receipt,
        ];
    }
}
