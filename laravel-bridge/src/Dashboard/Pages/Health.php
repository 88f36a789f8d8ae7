<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\Response;
use QueenMonitor\Dashboard\Screen;
use QueenMonitor\Doctor\Doctor;
use QueenMonitor\Doctor\Level;

final class Health
{
    public function __invoke(Screen $screen, Doctor $doctor): Response
    {
        $findings = ['error' => [], 'warning' => [], 'advice' => [], 'ok' => []];
        foreach ($doctor->findings() as $finding) {
            $level = match ($finding->level) {
                Level::Error => 'error',
                Level::Warning => 'warning',
                Level::Advice => 'advice',
                Level::Ok => 'ok',
            };
            $findings[$level][] = $finding;
        }

        return $screen->show('health', ['findings' => $findings, 'settings' => $screen->settings->inForce()]);
    }
}
