<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use QueenMonitor\Doctor\Doctor;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use Symfony\Component\HttpFoundation\Response;

final class Health
{
    #[Page('health', menu: 'Health', icon: 'M2 10h3.5L8 4l4 12 2.5-6H18')]
    public function __invoke(PageContext $context, Doctor $doctor): Response
    {
        [$findings, $settings] = [$doctor->findings(), $context->settings->inForce()];
        $byLevel = array_fill_keys(Doctor::LEVELS, []);
        foreach ($findings as $finding) {
            $byLevel[$finding->level][] = $finding;
        }

        return $context->show(
            'health',
            ['findings' => $byLevel, 'settings' => $settings],
            ['findings' => $findings, 'settings' => $settings],
        );
    }
}
