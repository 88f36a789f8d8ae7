<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Support\Str;

/** Where the dashboard is served, without slashes around it. */
final readonly class DashboardPath
{
    public function __construct(
        private Repository $config,
        private Settings $settings,
        private OfficialClient $official,
    ) {}

    public function get(): string
    {
        $path = trim($this->settings->string('dashboard.path') ?? 'queen', '/');
        // A whole URL holds the application's sub-folder too, which routes do not.
        $root = rtrim(Settings::typed($this->config->get('app.url')), '/');
        if (str_starts_with(Settings::typed($this->settings->raw('dashboard.path')), "{$root}/")) {
            $path = Str::chopStart($path, ltrim((string) parse_url($root, PHP_URL_PATH), '/') . '/');
        }
        $official = trim((string) $this->config->get('queen.dashboard.path', 'queen'), '/');

        // Both packages read QUEEN_DASHBOARD_PATH, so a changed path can collide just as the default does.
        $isTaken = $path === $official && $this->official->hasDashboard();

        return $isTaken ? "{$path}/monitor" : $path;
    }
}
