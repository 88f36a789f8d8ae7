<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard;

use Illuminate\Contracts\View\Factory;
use Illuminate\Http\Response;
use QueenMonitor\Settings\Settings;

/** What every page starts from, and the frame that it is shown in. Made anew for each request. */
final class Screen
{
    public function __construct(
        public readonly Address $address,
        public readonly Readings $readings,
        public readonly Settings $settings,
        private readonly Factory $views,
    ) {}

    /** @param array<string, mixed> $data */
    public function show(string $page, array $data): Response
    {
        $frame = [
            'address' => $this->address,
            'freshness' => Freshness::of($this->readings),
            'fleet' => $this->readings->fleet(),
            'outage' => $this->readings->outage(),
            'warnings' => $this->readings->reports->warnings(),
            'readAt' => $this->readings->oldestReadAt(),
            'isCounting' => $this->settings->bool('counting'),
        ];

        // Also 200 in an outage: a proxy would put its own error page in place of the one that names the cause.
        return new Response($this->views->make("queen-monitor::dashboard.{$page}", $data + $frame)->render(), headers: [
            'Cache-Control' => 'no-store',
        ]);
    }
}
