<?php

declare(strict_types=1);

Illuminate\Support\Facades\Route::redirect('/', '/queen');
