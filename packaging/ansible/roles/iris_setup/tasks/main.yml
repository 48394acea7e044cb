- name: Copy the program
  ansible.builtin.copy:
    src: "{{ iris_setup_source }}"
    dest: "{{ iris_setup_program }}"
    mode: "0755"
  when: iris_setup_source | length > 0
  register: iris_setup_copy

# In check mode a program that would be copied is not there to ask.
- name: Install and examine the hooks
  when: not (ansible_check_mode and iris_setup_copy is changed)
  check_mode: false
  vars:
    iris_setup_is_for_a_home: >-
      {{ not iris_setup_hermes_home if iris_setup_host == 'hermes' else iris_setup_scope != 'managed' }}
    iris_setup_hermes_arguments: >-
      {{ (['--hermes-home=' ~ iris_setup_hermes_home] if iris_setup_hermes_home else [])
         + (iris_setup_profiles | map('regex_replace', '^', '--profile=') | list or ['--all-profiles']) }}
    iris_setup_command: >-
      {{ [iris_setup_program, '--json', '--host=' ~ iris_setup_host]
         + (iris_setup_hermes_arguments if iris_setup_host == 'hermes' else [])
         + (['--scope=' ~ iris_setup_scope] if iris_setup_host == 'claude' else []) }}
  block:
    - name: Act as the agent's user
      ansible.builtin.include_tasks:
        file: hooks.yml
        apply:
          become: true
          become_user: "{{ iris_setup_user }}"
      when: iris_setup_user | length > 0

    - name: Act as the play does
      ansible.builtin.include_tasks: hooks.yml
      when: not iris_setup_user
